import { type Ttl, ttlMillis } from "./cost.ts"
import { baseModelId, type Lineage, lineageOf } from "./family.ts"
import { isKnownModel, type ModelOverrides, modelFor, overrideFor } from "./model.ts"
import type { Platform } from "./platform.ts"
import type { Model } from "./table.ts"

// What each route accepts. A route is a wire format, a platform and a model. docs/reference/routes.md gives the sources.

/** Anthropic's Messages, OpenAI's Chat Completions and Responses, Bedrock's Converse, and Gemini's API. */
export type Wire = "messages" | "chat" | "responses" | "converse" | "gemini"

export interface RouteQuery {
  readonly wire: Wire
  readonly platform: Platform
  readonly model: string
  readonly models?: ModelOverrides | undefined
  /** The caller says that an id which names no model, such as an inference profile's, stands for Claude. */
  readonly isClaude?: boolean | undefined
  /** The lifetime that the caller asked for. Where the id does not show whether an hour is taken, this decides. */
  readonly ttl?: "auto" | Ttl | undefined
  /** Nothing of warmline's is wanted: no markers, keys, betas or system messages. */
  readonly isPlain?: boolean | undefined
}

/** Something that a route takes, with the betas that it needs. */
export interface Feature {
  readonly betas: readonly string[]
}

export interface Route {
  /** How its markers are spelled, if it has any. The app's own count even where `slots` is 0. */
  readonly marker: "cache_control" | "cachePoint" | "prompt_cache_breakpoint" | undefined
  /** How many markers a request may carry in all. With 0, warmline adds none. */
  readonly slots: number
  /** How many positions back a marker finds an earlier entry. Default: Anthropic's 20. */
  readonly reach: number | undefined
  /** Nothing is cached without a marker. */
  readonly needsMarkers: boolean
  /** A marker may directly follow a document or a video. One after an image is always taken. */
  readonly marksDocuments: boolean
  /** How long entries live, in milliseconds. Undefined where each marker chooses five minutes or an hour. */
  readonly lifetime: number | undefined
  /** The field of the body, and the header, whose value keeps a conversation on one server. */
  readonly keyField: "prompt_cache_key" | "session_id" | undefined
  readonly keyHeader: string | undefined
  /** A note may be a system message in the history. */
  readonly systemMessages: boolean
  /**
   * User text may follow a tool result. Elsewhere it is refused, or hides the reasoning of the loop, so a note goes at
   * the end of the result itself.
   */
  readonly userAfterTool: boolean
  /** Thinking may be refused once anything before it has changed. */
  readonly bindsThinking: boolean
  /** Thinking that another maker's model signed is refused. Where it is not, thinking may be required. */
  readonly checksSignatures: boolean
  /** Declared tools can be offered and withdrawn in the history: `tool_addition`, or `configuration_update`. */
  readonly toolChanges: Feature | undefined
  /** A new tool can be defined in the history: `tool_definition`, or `additional_tools`. */
  readonly inlineTools: Feature | undefined
  /** `tool_choice` can narrow the tools without losing the cache. */
  readonly allowedTools: boolean
  /** A system message can be hidden from the next user message on: `clear_at`. */
  readonly turnScoped: Feature | undefined
}

interface Facts extends Omit<RouteQuery, "model">, Lineage {
  readonly id: string
  readonly model: Model
}

const plainest: Route = {
  marker: undefined,
  slots: 0,
  reach: undefined,
  needsMarkers: false,
  marksDocuments: true,
  lifetime: ttlMillis["5m"],
  keyField: undefined,
  keyHeader: undefined,
  systemMessages: false,
  userAfterTool: false,
  bindsThinking: false,
  checksSignatures: false,
  toolChanges: undefined,
  inlineTools: undefined,
  allowedTools: false,
  turnScoped: undefined,
}

const feature = (isTaken: boolean, ...betas: string[]): Feature | undefined => (isTaken ? { betas } : undefined)

/** Claude's cache and thinking, which are the same in every wire format. */
function claude({ id, model, models, platform, version, ttl }: Facts): Partial<Route> {
  const onBedrock = platform === "bedrock" || /anthropic\.|^bedrock\//.test(id)
  const caches = !onBedrock || version === 0 || version >= 307 || id.includes("3-5-haiku")
  const takesHour = !onBedrock || version >= 405 || (version === 0 && (ttl === "1h" || isKnownModel(id, models)))
  return {
    slots: caches ? 4 : 0,
    needsMarkers: caches,
    lifetime: takesHour ? undefined : ttlMillis["5m"],
    userAfterTool: true,
    bindsThinking: model.bindsThinking,
    checksSignatures: true,
  }
}

function messages(facts: Facts): Partial<Route> {
  const { id, model, models, platform, family } = facts
  const isGateway = !["direct", "vertex", "bedrock"].includes(platform)
  // A gateway moves system messages to the top.
  const systemMessages = overrideFor(id, models)?.systemMessages ?? (model.systemMessages && !isGateway)
  // Bedrock refuses betas model by model, and one for tools would be on every request that has tools.
  const takesBetas = systemMessages && platform !== "bedrock"
  return {
    // Other makers' servers use these markers too, or ignore them.
    ...claude(facts),
    marker: "cache_control",
    // Only the Claude API is known to count parallel tool calls as one position, so elsewhere no lookback is assumed.
    reach: platform === "vertex" || platform === "bedrock" ? 1 : undefined,
    systemMessages,
    userAfterTool: family === "claude" || platform === "bedrock" || systemMessages,
    checksSignatures: family === "claude" || model.bindsThinking,
    toolChanges: feature(takesBetas, "mid-conversation-tool-changes-2026-07-01"),
    inlineTools: feature(takesBetas && model.bindsThinking, "inline-tools-2026-09-15"),
    turnScoped: feature(takesBetas, "mid-conversation-system-clear-at-2026-08-21"),
  }
}

function converse(facts: Facts): Partial<Route> {
  const { family, model } = facts
  const common = { marker: "cachePoint", marksDocuments: false } as const
  if (family === "claude") return { ...claude(facts), ...common }
  return { ...common, bindsThinking: model.bindsThinking, checksSignatures: model.bindsThinking }
}

function openai({ wire, model, version }: Facts): Partial<Route> {
  const hasItems = wire === "responses" && model.systemMessages
  return {
    // No number of breakpoints is refused. An entry is found only at a breakpoint, and the latest 80 are tried.
    ...(model.breakpoints && { marker: "prompt_cache_breakpoint", slots: Number.POSITIVE_INFINITY, reach: 80 }),
    lifetime: model.retention ?? (model.breakpoints ? 30 * 60_000 : ttlMillis["5m"]),
    keyField: "prompt_cache_key",
    systemMessages: model.systemMessages,
    userAfterTool: true,
    toolChanges: feature(hasItems && version >= 600),
    inlineTools: feature(hasItems),
    allowedTools: model.systemMessages,
  }
}

/** The Qwen models with an explicit cache. Only Alibaba runs them, so the id is never that of a plain server. */
const hostedQwen = /^qwen(?!4-max)[\d.]*-(?:coder-|vl-)?(?:max|plus|flash)/
/** The models whose templates are known to take a user message after a tool result and keep their reasoning. */
const takesUserAfterTool = /deepseek-v[4-9]|qwen3-coder|llama-?3/i

function routingKey({ wire, platform, family }: Facts): Partial<Route> {
  if (platform === "openrouter") return { keyField: "session_id" }
  if (platform === "mistral" || (platform === "xai" && wire === "responses")) return { keyField: "prompt_cache_key" }
  if (platform === "xai") return { keyHeader: "x-grok-conv-id" }
  // A gateway may refuse a field that it does not know, but not a header.
  return platform === "gateway" && family === "claude" ? { keyHeader: "x-session-id" } : {}
}

/** Any other server with one of OpenAI's APIs. */
function compatible(facts: Facts): Partial<Route> {
  const { wire, platform, family, id, model } = facts
  const isHarmless = ["claude", "gpt", "gpt-oss", "kimi"].includes(family) || takesUserAfterTool.test(id)
  const common = {
    ...routingKey(facts),
    lifetime: model.retention ?? ttlMillis["5m"],
    userAfterTool: isHarmless && !/nemotron|distill/i.test(id),
  }
  if (platform === "compatible") return common
  if (family === "claude") {
    // On Responses a gateway reads only breakpoints, and makes a marker of five minutes from each.
    const breakpoints = { marker: "prompt_cache_breakpoint", lifetime: ttlMillis["5m"] } as const
    return { ...common, ...claude(facts), ...(wire === "chat" ? { marker: "cache_control" } : breakpoints) }
  }
  return wire === "chat" && hostedQwen.test(baseModelId(id)) ? { ...common, marker: "cache_control", slots: 4 } : common
}

function row(facts: Facts): Partial<Route> {
  if (facts.wire === "messages") return messages(facts)
  if (facts.wire === "converse") return converse(facts)
  if (facts.wire === "gemini") return {}
  return facts.platform === "direct" && facts.family !== "claude" ? openai(facts) : compatible(facts)
}

/** What a route accepts. One of which nothing is known gets the plainest form. */
export function routeFor(query: RouteQuery): Route {
  const { model: id, models, isClaude, isPlain } = query
  const lineage = lineageOf(id)
  const family = isClaude && lineage.family === "unknown" ? "claude" : lineage.family
  const route = { ...plainest, ...row({ ...query, ...lineage, family, id, model: modelFor(id, models) }) }
  if (!isPlain) return route
  // These describe the provider, and not anything that warmline adds.
  const { marker, needsMarkers, marksDocuments, lifetime, userAfterTool, bindsThinking, checksSignatures } = route
  return { ...plainest, marker, needsMarkers, marksDocuments, lifetime, userAfterTool, bindsThinking, checksSignatures }
}
