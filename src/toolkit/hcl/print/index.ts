export { type Attribute, type Block, type Item, type Json, PrintError, RawNumber, type Value } from "./model";
export { references } from "./references";
export { escapeTags } from "./text";
export { printHcl } from "./write-body";
