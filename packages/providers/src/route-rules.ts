import { lineageOf, type Route } from "@warmline/models"
import type { ParsedRequest } from "@warmline/request"

export type RouteRules = Pick<
  ParsedRequest,
  "slots" | "reach" | "lifetime" | "markersOnly" | "accepts" | "refusesThinkingOf"
>

/** The fields of a parsed request that follow from its route to `model`. */
export function rulesOf(route: Route, model: string): RouteRules {
  const { slots, reach, lifetime, systemMessages, bindsThinking } = route
  const isForeign = (author: string): boolean => author !== model && lineageOf(author).family !== "claude"
  return {
    ...{ slots, reach, lifetime },
    markersOnly: route.needsMarkers,
    accepts: { systemMessages, bindsThinking },
    refusesThinkingOf: route.checksSignatures ? isForeign : undefined,
  }
}
