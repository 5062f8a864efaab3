export { observe } from "./observe.ts"
export { type WarmOptions, warm } from "./warm.ts"
