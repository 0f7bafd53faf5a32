export type { FlatRate } from "../../toolkit/pricing/flat-rate";
