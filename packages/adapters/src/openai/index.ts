export { type ObserveOptions, observe } from "../fetch/observe.ts"
export { type PreparedCall, type PrepareOptions, prepare, type WarmOptions } from "./prepare.ts"
export { warmClient } from "./warm.ts"
