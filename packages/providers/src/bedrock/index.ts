export { bedrock, type ConverseResponse } from "./provider.ts"
export type { ConverseRequest } from "./request.ts"
export { ConverseStream } from "./stream.ts"
