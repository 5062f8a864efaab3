import { LRUCache } from "lru-cache"
import { HistoryReader } from "./history.ts"
import type { Outcome, Outline } from "./outline.ts"
import { type CallDraft, type CallRecord, describeCall, finishCall, shortPrefix } from "./record.ts"

/** Makes records of requests that no ledger has seen, and lists each message only once. */
export interface Recorder {
  /** Pass this to the function that outlines a request. */
  readonly reader: HistoryReader
  describe<Message, Tool>(outline: Outline<Message, Tool>): CallDraft
  /** Later drafts build on a call only once it is finished, so one that fails leaves no gap. */
  finish(draft: CallDraft, outcome: Outcome): CallRecord
}

export function createRecorder(): Recorder {
  const ends = new LRUCache<string, true>({ maxSize: 50_000, sizeCalculation: () => 1 })
  const scopeOf = (call: Pick<Outline, "session">): string => JSON.stringify(call.session ?? [])
  return {
    reader: new HistoryReader(),
    describe(outline) {
      const scope = scopeOf(outline)
      const known = outline.messages.seen.findLast((message) => ends.has(scope + shortPrefix(message)))
      return describeCall({ ...outline, recorded: outline.continues === undefined ? known?.prefix : undefined })
    },
    finish(draft, outcome) {
      const last = draft.request?.messages.at(-1)
      if (last && draft.continues === undefined) ends.set(scopeOf(draft) + last.prefix, true)
      return finishCall(draft, outcome)
    },
  }
}
