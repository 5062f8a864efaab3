import type { Usage } from "@warmline/models"
import { baseModelId } from "@warmline/models"
import * as Schema from "effect/Schema"
import { blocksOf, type Exchange } from "./exchange.ts"
import { chain, checkJson, keyOf } from "./measure.ts"
import { maybe, type Refusal, refuse } from "./refusal.ts"
import type { ContentBlock, Json, WireRequest } from "./types.ts"

/** A message of either OpenAI API. Tool calls are among its parts. */
export interface Turn {
  readonly role: string
  readonly parts: readonly ContentBlock[]
}

interface Prefix {
  readonly key: number
  readonly tokens: number
  readonly explicit: boolean
  /** It ends a message that can take the automatic breakpoint. */
  readonly eligible: boolean
}

const minute = 60_000
const step = 128
const stepChars = step * 4
const searched = 80
const written = 4

export const Parts: Schema.Decoder<unknown> = Schema.Union([
  Schema.String,
  Schema.Array(Schema.Struct({ type: Schema.String, text: maybe(Schema.String) })),
])

export const commonFields = {
  model: Schema.String,
  tools: maybe(Schema.Array(Schema.Struct({ type: Schema.String }))),
  prompt_cache_key: maybe(Schema.String.check(Schema.isMaxLength(64))),
  prompt_cache_options: maybe(
    Schema.Struct({
      mode: maybe(Schema.Literals(["implicit", "explicit"])),
      ttl: maybe(Schema.String),
    }),
  ),
}

export function openaiError({ status, message, code }: Refusal): Json {
  return { error: { message, type: status < 500 ? "invalid_request_error" : "server_error", code: code ?? null } }
}

/** Content as parts, with every spelling of text made one. */
export function partsOf(content: unknown): ContentBlock[] {
  return blocksOf(content as string).map((part) => {
    if (part.text === undefined) return part
    const { text, prompt_cache_breakpoint } = part
    return prompt_cache_breakpoint ? { type: "text", text, prompt_cache_breakpoint } : { type: "text", text }
  })
}

/** `known` lists the fields that an OpenAI-compatible server takes. */
export function checkOpenai(
  request: WireRequest,
  turns: readonly Turn[],
  known: Set<string>,
  exchange: Exchange,
): void {
  checkJson(request)
  const marked = turns.some((turn) => turn.parts.some((part) => part.prompt_cache_breakpoint))
  const { family, breakpoints } = exchange.model
  // A gateway turns a breakpoint into Claude's marker, and Kimi has options of its own under the same name.
  const takesFields = breakpoints || family === "claude" || (family === "kimi" && !marked)
  if ((marked || request.prompt_cache_options) && (exchange.strict || !takesFields)) {
    refuse(`${marked ? "prompt_cache_breakpoint" : "prompt_cache_options"} is not supported on ${request.model}`)
  }
  const { ttl } = (request.prompt_cache_options ?? {}) as Json
  const ttls = family === "kimi" ? ["5m", "1h"] : ["30m", "12h"]
  if (ttl && !ttls.includes(String(ttl))) refuse(`prompt_cache_options.ttl: expected ${ttls.join(" or ")}`)
  if (!exchange.strict) return
  for (const field of Object.keys(request)) if (!known.has(field)) refuse(`Unrecognized request argument: ${field}`)
  for (const [at, { role }] of turns.entries()) {
    if (role === "developer") refuse("Unexpected message role: developer")
    if (role === "system" && at > 0) refuse("System message must be at the beginning")
  }
}

function prefixesOf(request: WireRequest, turns: readonly Turn[], exchange: Exchange): Prefix[] {
  const { reasoning, reasoning_effort, text, response_format, verbosity, service_tier, prompt_cache_key } = request
  const settings = [reasoning, reasoning_effort, text, response_format, verbosity, service_tier, prompt_cache_key]
  let key = keyOf([baseModelId(request.model), settings])
  let tokens = 0
  const prefixes: Prefix[] = []
  for (const { role, parts } of [{ role: "tools", parts: request.tools ?? [] }, ...turns]) {
    key = chain(key, keyOf(role))
    for (const [at, part] of parts.entries()) {
      const facts = exchange.measure(part)
      const long = !exchange.model.breakpoints && typeof part.text === "string" ? part.text : ""
      // Older models match by token, so the start of a changed text is still read.
      for (let end = stepChars, inner = key; end < long.length; end += stepChars) {
        inner = chain(inner, keyOf(long.slice(end - stepChars, end)))
        const share = Math.floor((facts.tokens * end) / long.length)
        prefixes.push({ key: inner, tokens: tokens + share, explicit: false, eligible: false })
      }
      key = chain(key, facts.exact)
      tokens += facts.tokens
      const eligible = at === parts.length - 1 && role !== "assistant" && role !== "tools"
      prefixes.push({ key, tokens, explicit: Boolean(part.prompt_cache_breakpoint), eligible })
    }
  }
  return prefixes
}

/** Reads and writes the cache for one request, and bills it. */
export function billOpenai(
  request: WireRequest,
  turns: readonly Turn[],
  output: number,
  exchange: Exchange,
): Required<Usage> {
  const all = prefixesOf(request, turns, exchange)
  const total = (all.at(-1)?.tokens ?? 0) + exchange.framing.end
  const { mode, ttl } = (request.prompt_cache_options ?? {}) as Json
  const { breakpoints, minimum } = exchange.model
  let candidates = all.filter((prefix) => prefix.tokens >= minimum)
  let targets = candidates
  let lifetime = request.prompt_cache_retention === "24h" ? 24 * 60 * minute : (ttl === "1h" ? 60 : 5) * minute
  if (breakpoints) {
    const implicit = mode !== "explicit"
    const explicit = candidates.filter((prefix) => prefix.explicit)
    const automatic = implicit ? candidates.filter((prefix) => prefix.eligible) : []
    targets = [...explicit.slice(implicit ? 1 - written : -written), ...automatic.slice(-1)]
    candidates = [...explicit.slice(-searched), ...automatic.slice(-searched)]
    lifetime = ttl === "12h" ? 12 * 60 * minute : 30 * minute
  }

  let read = 0
  for (const { key, tokens } of candidates) {
    const entry = exchange.find(key)
    if (!entry) continue
    entry.used = exchange.time
    read = Math.max(read, tokens)
  }
  let cached = read
  for (const { key, tokens } of targets) {
    if (tokens <= read) continue
    exchange.write(key, lifetime)
    cached = Math.max(cached, tokens)
  }
  const billed = breakpoints ? cached - read : 0
  if (!breakpoints) read -= read % step
  const usage = {
    uncached: total - read - billed,
    written: billed,
    writtenLong: ttl === "12h" ? billed : 0,
    read,
    output,
  }
  exchange.bill(usage)
  return usage
}
