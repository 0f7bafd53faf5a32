export { type Attribute, type Block, type Item, type Json, RawNumber, type Value } from "./model";
export { printHcl } from "./write-body";
