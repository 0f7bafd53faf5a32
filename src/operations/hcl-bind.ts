export { type BindOptions, bindModule, type BindResult } from "../toolkit/hcl/source";
