import { routeFor } from "@warmline/models"
import {
  checkObjects,
  type Fields,
  mapStrings,
  type PlannedRequest,
  type RequestContext,
  type WritableRequest,
} from "@warmline/request"
import { rulesOf } from "../route-rules.ts"
import { geminiFormat } from "./format.ts"
import { fieldOf, type GeminiContent, type GeminiTool, keyIn, listOf, type Several } from "./shape.ts"

/** The body of `generateContent`, `streamGenerateContent` or `countTokens`. The model is in the address. */
export interface GeminiRequest extends Fields {
  readonly contents?: Several<GeminiContent>
  readonly tools?: Several<Fields>
}

type Parsed = WritableRequest<GeminiRequest, GeminiContent, GeminiTool>

function toolsOf(group: Fields): GeminiTool[] {
  const { [keyIn(group, "functionDeclarations")]: functions, ...hosted } = group
  const declarations = listOf(functions as Several<Fields>)
  checkObjects("functionDeclarations", declarations)
  return [...declarations.map((declaration) => ({ declaration })), ...(Object.keys(hosted).length ? [{ hosted }] : [])]
}

function groupsOf(tools: readonly GeminiTool[]): Fields[] {
  const functionDeclarations = tools.flatMap((tool) => ("declaration" in tool ? [tool.declaration] : []))
  const hosted = tools.flatMap((tool) => ("hosted" in tool ? [tool.hosted] : []))
  return functionDeclarations.length > 0 ? [{ functionDeclarations }, ...hosted] : hosted
}

function parseGeneration(request: GeminiRequest, model: string, { models, isPlain }: RequestContext): Parsed {
  const messages = listOf(request.contents)
  const groups = listOf(request.tools)
  const instruction = fieldOf<GeminiContent>(request, "systemInstruction")
  const own = listOf(instruction?.parts)
  checkObjects("contents", messages)
  checkObjects("tools", groups)
  checkObjects("systemInstruction.parts", own)
  for (const [index, { parts }] of messages.entries()) checkObjects(`contents[${index}].parts`, listOf(parts))
  const cachedContent = fieldOf<string>(request, "cachedContent")
  // An explicit cache has fixed the system instruction, and the first Gemma models take none.
  const takesInstruction = !cachedContent && !/^gemma-[1-3]/.test(model)

  function write(planned: PlannedRequest<GeminiContent, GeminiTool>): GeminiRequest {
    const ours = planned.system.slice(own.length).map(({ text }) => ({ text: text.toWellFormed() }))
    const tools = groups.length > 0 && { tools: groupsOf(planned.tools) }
    if (!takesInstruction)
      return { ...request, ...tools, contents: [{ role: "user", parts: ours }, ...planned.messages] }
    const parts = [...mapStrings(own, (text) => text.toWellFormed()), ...ours]
    return {
      ...request,
      ...tools,
      [keyIn(request, "systemInstruction")]: { ...instruction, parts },
      contents: planned.messages,
    }
  }

  return {
    ...{ format: geminiFormat, provider: "gemini", model, messages, write },
    ...rulesOf(routeFor({ wire: "gemini", platform: "direct", model, models, isPlain }), model),
    tools: groups.flatMap(toolsOf),
    deferredTools: [],
    system: own.map(({ text = "" }) => ({ text })),
    settings: { cachedContent, toolConfig: fieldOf(request, "toolConfig") },
    unservable: messages.length === 0 ? "A request needs `contents`." : undefined,
  }
}

export function parseRequest(request: GeminiRequest, context: RequestContext): Parsed {
  const { url = "", isCount } = context
  const model = /\/([^/:?]+):(?:generateContent|streamGenerateContent|countTokens)\b/.exec(url)?.[1] ?? ""
  // Google Cloud counts a request as it is. The Gemini API takes a system instruction only in this wrapper.
  if (!isCount || /\/(?:publishers|endpoints)\//.test(url)) return parseGeneration(request, model, context)
  const parsed = parseGeneration(fieldOf(request, "generateContentRequest") ?? request, model, context)
  return {
    ...parsed,
    write: (planned) => ({ generateContentRequest: { model: `models/${model}`, ...parsed.write(planned) } }),
  }
}
