import type { Usage } from "@warmline/models"
import { inputTokens, usageFromParts, usageFromTotal } from "@warmline/request"
import { boundedMap, pushRecent } from "../analysis/bounded.ts"
import { Conversation, type LoggedCall } from "./conversation.ts"
import type { RecordSink } from "./importer.ts"

/** A node of a trace. */
export interface Span {
  readonly traceId: string
  readonly id: string
  readonly parentId: string | undefined
  readonly conversation: string | undefined
  /** Present if the span states usage. */
  readonly call: TracedCall | undefined
}

export interface TracedCall extends LoggedCall {
  readonly endTime: number | undefined
}

/** Most tracers count cached tokens as input and some do not, which shows where the input is too small to hold them. */
export function usageFromTrace(counts: Required<Omit<Usage, "uncached" | "writtenLong">> & { input: number }): Usage {
  return counts.input < counts.read + counts.written ? usageFromParts(counts) : usageFromTotal(counts)
}

/** How many spans are held back at least, so that a parent and its children can be exported apart. */
const spansHeld = 10_000
/** How many ancestors of a span are looked at. It also ends a circle of parents. */
const maxDepth = 64

/**
 * Finds the calls among spans. An agent, a framework and a client may each put one call's usage on their own span, so
 * only a span with no usage beneath it is a call.
 */
export class TracedCalls {
  readonly #sink: RecordSink
  /** In the order of their arrival. */
  #held: Span[] = []
  /** Its keys are the ids of spans, held or still to come, that have usage beneath them. */
  readonly #wrappers = boundedMap<Span>(spansHeld * 4)
  readonly #recentCalls = boundedMap<TracedCall[]>(10_000)

  constructor(sink: RecordSink) {
    this.#sink = sink
  }

  add(span: Span): void {
    if (this.#held.push(span) >= spansHeld * 3) this.#release(spansHeld)
  }

  flush(): void {
    this.#release(0)
  }

  #release(keep: number): void {
    const spans = this.#held
    const byId = new Map<string | undefined, Span>()
    for (const span of spans) byId.set(span.id, span)
    const ancestorsOf = (span: Span): Span[] => {
      const ancestors: Span[] = []
      for (
        let above = byId.get(span.parentId);
        above && ancestors.length < maxDepth;
        above = byId.get(above.parentId)
      ) {
        if (above.traceId !== span.traceId || above === span) break
        ancestors.push(above)
      }
      return ancestors
    }
    const wrappers = new Set<Span>()
    for (const span of spans) {
      if (this.#wrappers.has(span.id)) wrappers.add(span)
      else if (!span.call) continue
      const ancestors = ancestorsOf(span)
      for (const ancestor of ancestors) wrappers.add(ancestor)
      const missing = (ancestors.at(-1) ?? span).parentId
      if (missing !== undefined) this.#wrappers.set(missing, span)
    }
    this.#held = spans.splice(spans.length - keep)
    for (const span of this.#held) if (wrappers.has(span)) this.#wrappers.set(span.id, span)
    const calls = spans.filter((span) => span.call && !wrappers.has(span))
    for (const span of calls.sort((a, b) => (a.call?.time ?? 0) - (b.call?.time ?? 0)))
      this.#emit(span, ancestorsOf(span))
  }

  #emit(span: Span, ancestors: readonly Span[]): void {
    const own = span.call as TracedCall
    // A wrapper of just this call may have the cache's counts where the client's span has not.
    const { usage, blind } = (own.blind && ancestors.find(({ call }) => call && tellsCacheOf(own, call))?.call) || own
    const conversation =
      span.conversation ?? ancestors.find((above) => above.conversation)?.conversation ?? span.traceId
    const call = { ...own, id: own.id ?? span.id, usage, cost: usage === own.usage ? own.cost : undefined }
    const previous = this.#predecessor(conversation, call)
    pushRecent(this.#recentCalls, conversation, call, 8)
    const record = new Conversation([conversation]).record({
      ...call,
      continues: previous?.id,
      blind: previous ? blind : true,
    })
    this.#sink.add(record, `${span.traceId} ${call.id} ${inputTokens(usage)}`)
  }

  /**
   * A trace mixes the calls of several agents, and its prompts are not the bytes that were sent. A call is taken to
   * carry on the longest one to its model that was shorter and had ended.
   */
  #predecessor(conversation: string, call: TracedCall): TracedCall | undefined {
    let best: TracedCall | undefined
    for (const earlier of this.#recentCalls.get(conversation) ?? []) {
      const size = inputTokens(earlier.usage)
      const hadEnded = (earlier.endTime ?? 0) <= (call.time ?? Number.POSITIVE_INFINITY)
      const fits = hadEnded && earlier.model === call.model && size < inputTokens(call.usage)
      if (fits && (!best || size > inputTokens(best.usage))) best = earlier
    }
    return best
  }
}

function tellsCacheOf(inner: TracedCall, outer: TracedCall): boolean {
  const input = inputTokens(inner.usage)
  const isSameInput = input === inputTokens(outer.usage) || input === outer.usage.uncached
  return !outer.blind && isSameInput && inner.usage.output === outer.usage.output
}
