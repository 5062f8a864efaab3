import { lineageOf } from "@warmline/models"
import {
  bestEffortCache,
  type CacheRules,
  type Fields,
  type ParsedResponse,
  type Provider,
  type ProviderName,
  type ResponseReader,
} from "@warmline/request"
import { anthropic } from "./anthropic/provider.ts"
import { bedrock } from "./bedrock/provider.ts"
import { gemini } from "./gemini/provider.ts"
import { openai } from "./openai/provider.ts"

// Every wire format. Where two would own a body, the earlier in the list does.
const responseReaders: readonly ResponseReader[] = [gemini, bedrock, openai, anthropic]
const providers: readonly Provider[] = [gemini, bedrock, anthropic, openai]

/**
 * The provider that reads the request behind a response of this name. Logs often hold a request to Gemini or Bedrock in
 * an SDK's own spelling, which cannot be read.
 */
export function providerNamed(name: string, request: Fields = {}): Provider | undefined {
  const provider = providers.find((provider) => provider.name === name)
  return (name === gemini.name || name === bedrock.name) && !provider?.ownsRequest(request) ? undefined : provider
}

export function providerOfRequest(body: Fields): Provider | undefined {
  return providers.find((provider) => provider.ownsRequest(body))
}

const makers: Readonly<Record<string, ProviderName>> = { claude: anthropic.name, gpt: openai.name, gemini: gemini.name }

/** Whose cache rules hold where only the model is known. Through a gateway too, they are its maker's. */
export function providerNameOfModel(model: string): ProviderName {
  return makers[lineageOf(model).family] ?? "other"
}

export function cacheRulesOf(name: ProviderName): CacheRules {
  return responseReaders.find((reader) => reader.name === name)?.cache ?? bestEffortCache
}

/** Reads a response in any wire format. Gives undefined for one that has no usage, such as an error. */
export function parseAnyResponse(body: Fields): (ParsedResponse & { readonly provider: ProviderName }) | undefined {
  const reader = responseReaders.find((reader) => reader.ownsResponse(body))
  const parsed = reader?.parseResponse(body)
  return reader && parsed && { ...parsed, provider: reader.name }
}

/** The response that a stream's events spell, in any wire format. Where each event is whole, that is the last. */
export function foldAnyStream(events: readonly unknown[]): unknown {
  for (const provider of providers) {
    const stream = provider.streamReader?.()
    for (const event of events) stream?.push(event)
    if (stream?.response) return stream.response
  }
  return events.at(-1)
}
