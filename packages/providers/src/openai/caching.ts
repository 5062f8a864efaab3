import type { Route, Ttl } from "@warmline/models"
import type { ParsedRequest, PlannedRequest } from "@warmline/request"
import { type RouteRules, rulesOf } from "../route-rules.ts"

const minute = 60_000

/** What a request says about OpenAI's cache, and what the caller asked of warmline. */
export interface CacheWishes {
  readonly model: string
  readonly responses: boolean
  readonly options: { readonly mode?: string; readonly ttl?: string } | null | undefined
  readonly retention: string | null | undefined
  readonly ttl: "auto" | Ttl | undefined
}

export interface Caching extends RouteRules, Pick<ParsedRequest, "automatic"> {
  /** The request is to be given a lifetime of 12 hours. */
  readonly lengthen: boolean
}

/** OpenAI's own breakpoints, as against those that a gateway turns into Claude's markers. */
function hasOwnBreakpoints({ marker, needsMarkers }: Route): boolean {
  return marker === "prompt_cache_breakpoint" && !needsMarkers
}

const retentions = new Map([
  ["in_memory", 5 * minute],
  ["24h", 24 * 60 * minute],
])

export function cachingOf(route: Route, { model, responses, options, retention, ttl }: CacheWishes): Caching {
  const rules = { ...rulesOf(route, model), lengthen: false }
  if (route.needsMarkers) return rules
  if (!hasOwnBreakpoints(route)) return { ...rules, lifetime: retentions.get(retention ?? "") ?? route.lifetime }
  // Twelve hours is the shortest lifetime that covers one, and only Responses has it.
  const lengthen = route.slots > 0 && responses && ttl === "1h" && options?.ttl === undefined
  const long = lengthen || options?.ttl === "12h"
  const common = { ...rules, lifetime: long ? 12 * 60 * minute : route.lifetime, lengthen }
  return options?.mode === "explicit"
    ? { ...common, reach: 1, markersOnly: true }
    : { ...common, automatic: long ? "1h" : "5m" }
}

/**
 * Gateways and older models route by the key, and the models spill over at about 15 requests a minute, so each session
 * and its forks get one. Models with breakpoints route by themselves and miss on another key, so there all sessions
 * share the registry's.
 */
export function routingKey({ cacheKeys }: Pick<PlannedRequest<never, never>, "cacheKeys">, route: Route): string {
  return hasOwnBreakpoints(route) ? cacheKeys.registry : cacheKeys.session
}

/** Why a request whose history is on the server cannot be served. */
export function serverHistory(field: string, fix: string): string {
  return `warmline cannot serve a request with \`${field}\`, since it does not carry the history. Leave \`${field}\` out and send the whole history: ${fix}.`
}
