export { observe } from "./observe.ts"
export { warmClient } from "./warm.ts"
