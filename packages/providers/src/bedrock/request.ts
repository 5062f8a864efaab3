import { routeFor } from "@warmline/models"
import { checkObjects, type Fields, mapStrings, type RequestContext, type WritableRequest } from "@warmline/request"
import { rulesOf } from "../route-rules.ts"
import { converseFormat } from "./format.ts"
import { type ConverseElement, type ConverseMessage, type Marked, readMarked, writeMarked } from "./shape.ts"

/** The fields of the AWS SDK's input for Converse that bear on caching. */
export interface ConverseRequest {
  readonly modelId?: string | undefined
  readonly system?: readonly ConverseElement[]
  readonly messages?: readonly ConverseMessage[]
  readonly toolConfig?: { readonly tools?: readonly ConverseElement[]; readonly toolChoice?: Fields }
  readonly inferenceConfig?: Fields
  readonly outputConfig?: Fields
  readonly additionalModelRequestFields?: Fields
}

function whyUnservable({ modelId, messages }: ConverseRequest): string | undefined {
  if (/^arn:[^/]*:prompt\//.test(modelId ?? "")) {
    return "warmline cannot serve a managed prompt, since Bedrock refuses `system` with one. Name a model in `modelId`."
  }
  return typeof modelId === "string" && messages ? undefined : "A request needs a `modelId` and an array of `messages`."
}

export function parseRequest(
  request: ConverseRequest,
  { models, ttl, isPlain }: RequestContext,
): WritableRequest<ConverseRequest, ConverseMessage, Marked> {
  const { modelId: model = "", toolConfig, additionalModelRequestFields } = request
  const messages = request.messages ?? []
  checkObjects("system", request.system)
  checkObjects("toolConfig.tools", toolConfig?.tools)
  checkObjects("messages", messages)
  for (const [index, { content }] of messages.entries()) checkObjects(`messages[${index}].content`, content)
  const route = routeFor({ wire: "converse", platform: "bedrock", model, models, ttl, isPlain })
  const own = readMarked(request.system ?? [])

  return {
    ...{ format: converseFormat(route), provider: "bedrock", model, messages, ...rulesOf(route, model) },
    tools: readMarked(toolConfig?.tools ?? []),
    deferredTools: [],
    system: own.map(({ element, ttl }) => ({ text: element.text ?? element.guardContent?.text?.text ?? "", ttl })),
    settings: {
      toolChoice: toolConfig?.toolChoice?.auto ? undefined : toolConfig?.toolChoice,
      outputConfig: request.outputConfig,
      additionalModelRequestFields,
    },
    unservable: whyUnservable(request),
    write(planned) {
      const system = planned.system.map(({ text, ttl }, index) => ({
        element: mapStrings(own[index]?.element ?? { text }, (string) => string.toWellFormed()),
        ttl,
      }))
      return {
        ...request,
        ...(toolConfig?.tools && { toolConfig: { ...toolConfig, tools: writeMarked(planned.tools) } }),
        system: writeMarked(system),
        messages: planned.messages,
      }
    },
  }
}

/** A request for one token, the least that Converse takes. A thinking budget needs more, and is part of what is cached. */
export function renewalOf(request: ConverseRequest): ConverseRequest | undefined {
  const { modelId: model = "", additionalModelRequestFields: fields } = request
  const hasBudget = ((fields?.thinking ?? fields?.reasoning_config) as Fields | undefined)?.type === "enabled"
  if (hasBudget || routeFor({ wire: "converse", platform: "bedrock", model }).slots === 0) return undefined
  return { ...request, inferenceConfig: { ...request.inferenceConfig, maxTokens: 1 } }
}
