import type { Usage } from "@warmline/models"
import { LRUCache } from "lru-cache"
import { remembered } from "./anthropic-memory.ts"
import { keyOf } from "./measure.ts"
import type { Json, WireRequest } from "./types.ts"

/** Compares a response with an earlier one, as `comparison_response_id` asks. */
export class ResponseDiagnostics {
  readonly #traces = new LRUCache<string, { readonly parts: readonly number[]; readonly cached: number }>({
    max: remembered,
  })

  compare(id: string, request: WireRequest, usage: Usage): Json | undefined {
    const { model, prompt_cache_key, tools, service_tier, text, reasoning } = request
    const { format: text_format, verbosity } = (text ?? {}) as Json
    const reasoning_effort = (reasoning as Json | undefined)?.effort
    const named = { model, prompt_cache_key, tools, text_format, reasoning_effort, verbosity, service_tier }
    const parts = Object.values(named).map(keyOf)
    this.#traces.set(id, { parts, cached: usage.read + usage.written })

    const other = (request.prompt_cache_options as Json | undefined)?.comparison_response_id
    if (!other) return undefined
    const before = this.#traces.get(String(other))
    if (!before) return { type: "comparison_response_not_found" }
    if (usage.read >= before.cached) return { type: "cache_hit" }
    const changed = Object.keys(named).find((_, at) => parts[at] !== before.parts[at]) ?? "input"
    return {
      type: "cache_miss",
      reason: `${changed}_changed`,
      cache_missed_tokens: before.cached - usage.read,
      comparison_reusable_tokens: before.cached,
    }
  }
}
