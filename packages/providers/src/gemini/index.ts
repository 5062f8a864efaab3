export { gemini } from "./provider.ts"
