export { type ObserveOptions, observe } from "./observe.ts"
export { type CallTarget, type WarmFetchOptions, warmFetch } from "./warm.ts"
