import { anthropic } from "@warmline/providers/anthropic"
import { gemini } from "@warmline/providers/gemini"
import { openai } from "@warmline/providers/openai"
import type { Provider } from "@warmline/request"
import type { HttpProvider } from "../http/call.ts"
import { pathOf } from "../unservable.ts"

export interface Endpoint {
  readonly provider: HttpProvider
  readonly purpose: "count" | undefined
}

/** For a platform that names the model in the path, and refuses or ignores one in the body. */
function withModel(provider: HttpProvider, model: string): HttpProvider {
  return {
    ...provider,
    parseRequest(body, context) {
      if ("model" in body) return provider.parseRequest(body, context)
      const parsed = provider.parseRequest({ ...body, model }, context)
      return { ...parsed, write: (planned) => ({ ...parsed.write(planned), model: undefined }) }
    },
  }
}

/** The wire format of a POST to this address, if warmline serves it. */
export function endpointAt(url: string): Endpoint | undefined {
  const path = pathOf(url)
  const onVertex = /\/publishers\/anthropic\/models\/([^/:]+):(?:rawPredict|streamRawPredict)$/.exec(path)?.[1]
  if (onVertex === "count-tokens") return { provider: anthropic, purpose: "count" }
  if (onVertex) return { provider: withModel(anthropic, decodeURIComponent(onVertex)), purpose: undefined }
  // Some SDKs leave the version to the base URL. OpenAI's threads and Anthropic's sessions have messages too.
  const messages = /(?<!\/(?:threads|sessions)\/[^/]{1,200})\/messages(\/count_tokens)?$/.exec(path)
  if (messages) return { provider: anthropic, purpose: messages[1] ? "count" : undefined }

  const provider = ([openai, gemini] as Array<Provider<object, object>>).find(({ endpoint }) => endpoint(path))
  if (!provider) return undefined
  const onAzure = /\/openai\/deployments\/([^/]+)\//.exec(path)?.[1]
  return {
    provider: onAzure ? withModel(provider, onAzure) : provider,
    purpose: provider.endpoint(path) === "count" ? "count" : undefined,
  }
}
