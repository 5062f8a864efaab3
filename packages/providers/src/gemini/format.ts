import { type Fields, joinTexts, type MessageFormat, mapStrings } from "@warmline/request"
import {
  fieldOf,
  type GeminiContent,
  type GeminiPart,
  type GeminiTool,
  geminiContent,
  geminiTool,
  keyIn,
  listOf,
} from "./shape.ts"
import { toolResults } from "./tool-results.ts"

/** A response with `output` or `error` is read by that key, so the note goes under it. Any other is read whole. */
function withNote(response: Fields, note: string): Fields {
  const key = ["output", "error"].find((name) => name in response)
  if (!key) return { result: response, note }
  const result = response[key]
  return { ...response, [key]: typeof result === "string" ? joinTexts([result, note]) : { result, note } }
}

function withNoteInResponse(part: GeminiPart, note: string): GeminiPart {
  const answer = fieldOf(part, "functionResponse") ?? {}
  return {
    ...part,
    [keyIn(part, "functionResponse")]: { ...answer, response: withNote(fieldOf(answer, "response") ?? {}, note) },
  }
}

export const geminiFormat: MessageFormat<GeminiContent, GeminiTool> = {
  name: "gemini",
  neutralMessage: geminiContent,
  neutralTool: geminiTool,
  toolName: (tool) => ("hosted" in tool ? Object.keys(tool.hosted).join() : String(tool.declaration.name)),
  // A function call is refused without its signature.
  withoutThinking: (content) => content,
  mapText: mapStrings,
  toolResults,

  // User text starts a new turn, which would end the reasoning of a tool loop. So there the note goes inside a response.
  withUserNote(content, text) {
    const parts = listOf(content.parts)
    const last = parts.at(-1) ?? {}
    const isAnswer = fieldOf(last, "functionResponse") !== undefined
    return [{ ...content, parts: isAnswer ? parts.with(-1, withNoteInResponse(last, text)) : [...parts, { text }] }]
  },

  // A history has no system role.
  systemNote: (text) => ({ role: "user", parts: [{ text }] }),
  // The cache is implicit, and has no markers.
  mark: () => undefined,
  remark: (content) => content,
  markTool: (tool) => tool,
}
