import type { ToolResultFormat } from "@warmline/request"
import { fieldOf, type GeminiContent, keyIn, listOf } from "./shape.ts"

export const toolResults: ToolResultFormat<GeminiContent> = {
  // Each response names its function.
  callsIn: () => [],
  replace(content, textFor) {
    const parts = listOf(content.parts).map((part) => {
      const answer = fieldOf(part, "functionResponse")
      const { response, parts: media, ...call } = answer ?? {}
      const output = answer && textFor({ id: undefined, name: String(call.name), content: [response, media] })
      return output === undefined
        ? part
        : { ...part, [keyIn(part, "functionResponse")]: { ...call, response: { output } } }
    })
    return { ...content, parts }
  },
}
