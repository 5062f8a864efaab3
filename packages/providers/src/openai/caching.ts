import type { Ttl } from "@warmline/models"
import { isKnownModel, type ModelOverrides, modelFor } from "@warmline/models"
import type { MarkerRules, ParsedRequest, PlannedRequest } from "@warmline/request"

const minute = 60_000

/** Whether an id is one of OpenAI's own. A gateway's `openai/…` is not: the gateway decides what it accepts. */
export function isOpenAIModel(id: string, overrides: ModelOverrides | undefined): boolean {
  return !id.includes("/") && (modelFor(id, overrides).breakpoints || (/^(?:gpt-|o\d)/.test(id) && isKnownModel(id)))
}

/** What a request says about OpenAI's cache, and what the caller asked of warmline. */
export interface CacheWishes {
  readonly breakpoints: boolean
  readonly responses: boolean
  readonly options: { readonly mode?: string; readonly ttl?: string } | null | undefined
  readonly retention: string | null | undefined
  readonly ttl: "auto" | Ttl | undefined
}

export interface Caching extends MarkerRules, Pick<ParsedRequest, "markersOnly"> {
  /** The request is to be given a lifetime of 12 hours. */
  readonly lengthen: boolean
}

export function cachingOf({ breakpoints, responses, options, retention, ttl }: CacheWishes): Caching {
  if (!breakpoints) return { slots: 0, lifetime: (retention === "24h" ? 24 * 60 : 5) * minute, lengthen: false }
  // Twelve hours is the shortest lifetime that covers one, and only Responses has it.
  const lengthen = responses && ttl === "1h" && options?.ttl === undefined
  const long = lengthen || options?.ttl === "12h"
  // No number of breakpoints is refused. An entry is found only at a breakpoint, and the latest 80 are tried.
  const common = { slots: Infinity, lifetime: (long ? 12 * 60 : 30) * minute, lengthen }
  return options?.mode === "explicit"
    ? { ...common, reach: 1, markersOnly: true }
    : { ...common, reach: 80, automatic: long ? "1h" : "5m" }
}

/**
 * Older models route by the key and spill over at about 15 requests a minute, so each session and its forks get one.
 * Models with breakpoints route by themselves and miss on another key, so there all sessions share the registry's.
 */
export function promptCacheKey(
  { cacheKeys }: Pick<PlannedRequest<never, never>, "cacheKeys">,
  breakpoints: boolean,
): string {
  return breakpoints ? cacheKeys.registry : cacheKeys.session
}

/** Why a request whose history is on the server cannot be served. */
export function serverHistory(field: string, fix: string): string {
  return `warmline cannot serve a request with \`${field}\`, since it does not carry the history. Leave \`${field}\` out and send the whole history: ${fix}.`
}
