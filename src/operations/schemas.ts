// The schemas of stored data that operations return as it is, for a front end that publishes them.
export { runRecordSchema } from "../toolkit/engine/history/record";
