export { type WarmOptions, warm } from "./warm.ts"
