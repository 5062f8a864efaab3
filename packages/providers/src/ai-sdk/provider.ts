import type { CallProvider } from "@warmline/request"
import { type Answer, parseResponse } from "./reply.ts"
import { type ModelCall, parseRequest } from "./request.ts"
import type { Message, Tool } from "./types.ts"

/** The AI SDK's own form of a call. It never crosses a wire, so it is in no log and has no endpoint. */
export const aiSdk: CallProvider<ModelCall, Answer, Message, Tool> = { parseRequest, parseResponse }
