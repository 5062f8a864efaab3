export { openai } from "./provider.ts"
export type { OpenAIRequest, Server } from "./request.ts"
export { openaiItem } from "./shape.ts"
export { OpenAIStream } from "./stream.ts"
