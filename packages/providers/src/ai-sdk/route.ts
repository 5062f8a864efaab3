import { InvalidInputError } from "@warmline/errors"
import { isKnownModel, type ModelOverrides, modelFor, ttlMillis } from "@warmline/models"
import type { MarkerRules, ParsedRequest, PlannedRequest, RequestContext } from "@warmline/request"
import { type CacheWishes, cachingOf, isOpenAIModel, promptCacheKey, serverHistory } from "../openai/caching.ts"
import { type Dialect, type DialectName, dialects, markerOf } from "./dialects.ts"
import type { LanguageModel, Message, Options, Params, Tool } from "./types.ts"

type Values = Readonly<Record<string, unknown>>
type Facts = MarkerRules & Pick<ParsedRequest, "accepts" | "markersOnly">
type Planned = PlannedRequest<Message, Tool>

/** What the way to one model takes. */
export interface Route {
  readonly dialect: Dialect
  readonly facts: Facts
  /** The call's options for this provider. */
  readonly own: Values
  /** The call's provider options, with what warmline adds. */
  providerOptions(planned: Planned): Options | undefined
}

interface Circumstances {
  readonly model: Pick<LanguageModel, "provider" | "modelId" | "specificationVersion">
  readonly params: Params
  readonly own: Values
  readonly context: RequestContext
}

type Rules = (circumstances: Circumstances) => { facts: Facts; added?(planned: Planned): Values }

const systemBeta = "mid-conversation-system-2026-04-07"
const history = "append each result's `responseMessages` to `messages`"

function refuseServerHistory(own: Values, fields: readonly string[]): void {
  const field = fields.find((name) => own[name])
  if (field) throw new InvalidInputError({ message: serverHistory(field, history) })
}

const rules: Readonly<Record<DialectName, Rules>> = {
  anthropic({ model, params, own, context: { server, models } }) {
    refuseServerHistory(own, ["thread"])
    // A gateway may send the request on through Bedrock Converse, which takes no system message in the history.
    const direct = server !== undefined || /anthropic/i.test(model.provider)
    // Only some of the provider's releases for `ai` 5 and 6 take one either, and a model does not show which it is from.
    const current = !["v2", "v3"].includes(model.specificationVersion)
    const systemMessages = direct && current && modelFor(model.modelId, models).systemMessages
    const betas = new Set([...((own.anthropicBeta as string[] | undefined) ?? []), systemBeta])
    return {
      facts: { accepts: { systemMessages }, slots: 4, automatic: markerOf(dialects.anthropic, params) },
      // The provider would add this beta with the first note, and the set of betas is part of what is cached.
      added: () => (systemMessages ? { anthropicBeta: [...betas] } : {}),
    }
  },

  bedrock({ model: { modelId }, context: { server, ttl, models } }) {
    // Other models refuse a cache point, and the Claude models before the table's refuse one for an hour.
    const marks = server !== undefined || /claude-[a-z]+-\d|claude-3-7/.test(modelId)
    const lifetime = isKnownModel(modelId, models) || ttl === "1h" ? undefined : ttlMillis["5m"]
    return { facts: { accepts: { systemMessages: false }, slots: marks ? 4 : 0, lifetime } }
  },

  openai({ model, own, context: { ttl, models } }) {
    refuseServerHistory(own, ["previousResponseId", "conversation"])
    const asked = own.promptCacheOptions as CacheWishes["options"]
    const { breakpoints } = modelFor(model.modelId, models)
    const { lengthen, ...caching } = cachingOf({
      breakpoints,
      responses: model.provider.endsWith(".responses"),
      options: asked,
      retention: own.promptCacheRetention as string | undefined,
      ttl,
    })
    return {
      facts: { accepts: { bindsThinking: false }, ...caching },
      added: (planned) => ({
        ...(own.promptCacheKey === undefined && { promptCacheKey: promptCacheKey(planned, breakpoints) }),
        ...(lengthen && { promptCacheOptions: { ...asked, ttl: "12h" } }),
      }),
    }
  },

  other({ own }) {
    refuseServerHistory(own, ["previousResponseId", "conversation", "previousInteractionId"])
    return { facts: { accepts: { systemMessages: false, bindsThinking: false }, slots: 0, lifetime: ttlMillis["5m"] } }
  },
}

function dialectOf({ provider, modelId }: Circumstances["model"], models: ModelOverrides | undefined): DialectName {
  if (provider === "amazon-bedrock") return "bedrock"
  // OpenAI's provider is also used for compatible servers, which only the model's id gives away.
  if (/^(?:openai|azure)\./.test(provider)) return isOpenAIModel(modelId, models) ? "openai" : "other"
  if (/anthropic/i.test(provider) || modelId.includes("claude-")) return "anthropic"
  return provider === "gateway" && isOpenAIModel(modelId.replace(/^openai\//, ""), models) ? "openai" : "other"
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
export function routeFor(given: Omit<Circumstances, "own">): Route {
  const { model, params, context } = given
  const dialect = dialects[(context.server as DialectName | undefined) ?? dialectOf(model, context.models)]
  const all: Options = params.providerOptions ?? {}
  // A provider also reads options under its own name, and prefers those.
  const named = model.provider.split(".")[0] as string
  const spaces = [...dialect.spaces, named].filter((space) => all[space] && space !== "gateway")
  // Anthropic's provider for `ai` 5 streams a tool's input only when it is asked to.
  const defaults = (model.specificationVersion as string) === "v2" ? { toolStreaming: false } : {}
  const own = Object.assign(defaults, ...spaces.map((space) => all[space]))
  const { facts, added } = rules[dialect.name]({ ...given, own })
  return {
    ...{ dialect, facts, own },
    providerOptions(planned) {
      if (!added) return params.providerOptions
      const targets = [dialect.spaces[0] as string, ...spaces]
      const values = added(planned)
      return { ...all, ...Object.fromEntries(targets.map((space) => [space, { ...all[space], ...values }])) }
    },
  }
}
