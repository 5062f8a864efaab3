import { InvalidInputError } from "@warmline/errors"
import { lineageOf, type Platform, platformOfModel, type Route, type RouteQuery, routeFor } from "@warmline/models"
import type { ParsedRequest, PlannedRequest, RequestContext } from "@warmline/request"
import { type CacheWishes, cachingOf, routingKey, serverHistory } from "../openai/caching.ts"
import { type RouteRules, rulesOf } from "../route-rules.ts"
import { type Dialect, type DialectName, dialects, markerOf } from "./dialects.ts"
import type { LanguageModel, Message, Options, Params, Tool } from "./types.ts"

type Values = Readonly<Record<string, unknown>>
type Facts = RouteRules & Pick<ParsedRequest, "automatic">
type Planned = PlannedRequest<Message, Tool>

/** What the way to one model takes. */
export interface Destination {
  readonly dialect: Dialect
  readonly route: Route
  readonly facts: Facts
  /** The call's options for this provider. */
  readonly own: Values
  /** The call's provider options, with what warmline adds. */
  providerOptions(planned: Planned): Options | undefined
}

interface Circumstances {
  readonly model: Pick<LanguageModel, "provider" | "modelId" | "specificationVersion"> & { readonly settings?: Values }
  readonly params: Params
  readonly own: Values
  readonly route: Route
  readonly context: RequestContext
}

/** What a provider changes about its route's rules, and what is added to its options. */
type Rules = (circumstances: Circumstances) => { facts?: Partial<Facts>; added?(planned: Planned): Values }

const systemBeta = "mid-conversation-system-2026-04-07"
const history = "append each result's `responseMessages` to `messages`"

function refuseServerHistory(own: Values, fields: readonly string[]): void {
  const field = fields.find((name) => own[name])
  if (field) throw new InvalidInputError({ message: serverHistory(field, history) })
}

const rules: Readonly<Record<Dialect["name"], Rules>> = {
  anthropic({ model, params, own, route }) {
    refuseServerHistory(own, ["thread"])
    // Only some of the provider's releases for `ai` 5 and 6 take a system message in the history, and a model does not
    // show which it is from. With one, the provider always sends a beta, which Bedrock refuses.
    const isCurrent = !["v2", "v3"].includes(model.specificationVersion)
    const systemMessages = route.systemMessages && isCurrent && !model.provider.startsWith("bedrock")
    const always = [...((own.anthropicBeta as string[] | undefined) ?? []), systemBeta]
    const accepts = { systemMessages, bindsThinking: route.bindsThinking }
    return {
      // Here parallel tool calls count as a position each, so the usual lookback holds on every platform.
      facts: { accepts, reach: undefined, automatic: markerOf(dialects.anthropic, params) },
      // The provider would add this beta with the first note, and the set of betas is part of what is cached.
      added: ({ betas = [] }) => (systemMessages ? { anthropicBeta: [...new Set([...always, ...betas])] } : {}),
    }
  },

  // OpenRouter's provider also takes a top-level marker when the model is made.
  gateway: ({ model, own }) => ({
    facts: {
      automatic: markerOf(dialects.gateway, { providerOptions: { openrouter: { ...model.settings, ...own } } }),
    },
  }),

  bedrock: () => ({}),

  openai({ model, params, own, route, context: { ttl } }) {
    refuseServerHistory(own, ["previousResponseId", "conversation"])
    const asked = own.promptCacheOptions as CacheWishes["options"]
    const { lengthen, ...facts } = cachingOf(route, {
      model: model.modelId,
      responses: model.provider.endsWith(".responses"),
      options: asked,
      retention: own.promptCacheRetention as string | undefined,
      ttl,
    })
    const needsKey = route.keyField === "prompt_cache_key" && own.promptCacheKey === undefined
    const mode = params.toolChoice?.type ?? "auto"
    return {
      facts,
      added: (planned) => ({
        ...(needsKey && { promptCacheKey: routingKey(planned, route) }),
        ...(lengthen && { promptCacheOptions: { ...asked, ttl: "12h" } }),
        ...(planned.allowedTools &&
          mode !== "none" && { allowedTools: { toolNames: planned.allowedTools.map(({ name }) => name), mode } }),
      }),
    }
  },

  other({ own }) {
    refuseServerHistory(own, ["previousResponseId", "conversation", "previousInteractionId"])
    return {}
  },
}

type Way = readonly [Dialect["name"], RouteQuery["wire"], Platform]

function wayOf({ provider, modelId }: Circumstances["model"], { server, models }: RequestContext): Way {
  const claudeOn = provider.startsWith("bedrock") ? "bedrock" : platformOfModel(modelId, "anthropic")
  const named: Record<DialectName, Way> = {
    anthropic: ["anthropic", "messages", server && claudeOn === "gateway" ? "direct" : claudeOn],
    bedrock: ["bedrock", "converse", "bedrock"],
    openai: ["openai", provider.endsWith(".responses") ? "responses" : "chat", "direct"],
    other: ["other", "chat", "compatible"],
  }
  if (server) return named[server as DialectName]
  if (provider === "amazon-bedrock") return named.bedrock
  if (/anthropic/i.test(provider) && !provider.endsWith(".chat")) return named.anthropic
  const { family } = lineageOf(modelId)
  const isOpenAI = (id: string): boolean => platformOfModel(id, "openai", models) === "direct"
  // OpenAI's provider is also used for gateways and compatible servers, which only the model's id gives away. It can
  // send a marker only as a breakpoint.
  if (/^(?:openai|azure)\./.test(provider)) {
    return family === "claude" ? ["openai", "responses", "gateway"] : isOpenAI(modelId) ? named.openai : named.other
  }
  const platform = /^openrouter\b/i.test(provider) ? "openrouter" : provider === "gateway" ? "vercel" : "gateway"
  if (platform === "vercel" && isOpenAI(modelId.replace(/^openai\//, ""))) return named.openai
  if (family === "claude") {
    const isChat = platform === "openrouter" || provider.endsWith(".chat")
    return isChat ? ["gateway", "chat", platform] : ["anthropic", "messages", platform]
  }
  // Qwen reads markers only from parts, where of these providers only OpenRouter's own puts them.
  return [provider === "openrouter" ? "gateway" : "other", "chat", platform === "openrouter" ? platform : "compatible"]
}

/**
 * The early releases of Anthropic's provider for `ai` 6 add this beta only when they stream, so `generateText` and
 * `streamText` would not share a cache.
 */
export function headersFor({ provider, specificationVersion }: LanguageModel, params: Params): Params["headers"] {
  const { headers, providerOptions } = params
  const affected = (specificationVersion as string) === "v3" && provider === "anthropic.messages"
  if (!affected || providerOptions?.anthropic?.toolStreaming === false) return headers
  const betas = [headers?.["anthropic-beta"], "fine-grained-tool-streaming-2025-05-14"]
  return { ...headers, "anthropic-beta": betas.filter(Boolean).join(",") }
}

/** `ai` 7 passes an older provider off as a current one, which then refuses a note that is a system message. */
export function explainOldProvider(error: unknown, { modelId }: Circumstances["model"]): unknown {
  if (!(error as { functionality?: string })?.functionality?.startsWith("Multiple system messages")) return error
  const message =
    "This version of the provider takes no system message in the history. Upgrade it (@ai-sdk/anthropic to 4 or " +
    `later), or give the registry models: { "${modelId}": { systemMessages: false } } and send none of your own.`
  return new InvalidInputError({ message })
}

/** Throws `InvalidInputError`. */
export function destinationOf(given: Omit<Circumstances, "own" | "route">): Destination {
  const { model, params, context } = given
  const { models, ttl, isPlain, server } = context
  const [name, wire, platform] = wayOf(model, context)
  const route = routeFor({ wire, platform, model: model.modelId, models, ttl, isPlain, isClaude: server === "bedrock" })
  const dialect = dialects[name === "gateway" && !route.marker ? "other" : name]
  const all: Options = params.providerOptions ?? {}
  // A provider also reads options under its own name, and prefers those.
  const named = model.provider.split(".")[0] as string
  const read = dialect.name === "gateway" ? ["openrouter"] : dialect.spaces
  const spaces = [...read, named].filter((space) => all[space] && space !== "gateway")
  // Anthropic's provider for `ai` 5 streams a tool's input only when it is asked to.
  const defaults = (model.specificationVersion as string) === "v2" ? { toolStreaming: false } : {}
  const own = Object.assign(defaults, ...spaces.map((space) => all[space]))
  const { facts, added } = rules[dialect.name]({ ...given, own, route })
  // OpenRouter's provider and `openai-compatible` copy these options into the body. Vercel's gateway has its own name.
  const keyName = route.keyField === "session_id" ? route.keyField : named === "gateway" && !isPlain && "sessionId"
  return {
    ...{ dialect, route, own },
    facts: { ...rulesOf(route, model.modelId), ...facts },
    providerOptions(planned) {
      if (!added && !keyName) return params.providerOptions
      const options = { ...all }
      const values = added?.(planned)
      if (values)
        for (const space of [dialect.spaces[0] as string, ...spaces]) options[space] = { ...all[space], ...values }
      if (keyName) options[named] = { [keyName]: planned.cacheKeys.session, ...options[named] }
      return options
    },
  }
}
