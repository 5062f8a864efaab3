import { markersOf, type Outcome, type ParsedRequest, RequestDigester } from "@warmline/request"
import { LRUCache } from "lru-cache"
import { describeCall, finishCall, shortPrefix } from "./describe-call.ts"
import type { CallDraft, CallRecord } from "./record.ts"
import type { SentRequest } from "./sent-request.ts"

/** Makes records of requests that no ledger has seen, and lists each message only once. */
export interface CallDescriber {
  /** Throws `InvalidInputError`. */
  describe(request: ParsedRequest, call: Pick<SentRequest, "time" | "session">): CallDraft
  /** Later drafts build on a call only once it is finished, so one that fails leaves no gap. */
  finish(draft: CallDraft, outcome: Outcome): CallRecord
}

export function createCallDescriber(): CallDescriber {
  const digester = new RequestDigester(64_000_000)
  const ends = new LRUCache<string, true>({ maxSize: 50_000, sizeCalculation: () => 1 })
  const scopeOf = (session: SentRequest["session"]): string => JSON.stringify(session ?? [])
  return {
    describe(request, call) {
      const { serverHistory, isPrewarm, statedLifetime: lifetime } = request
      const session = call.session ?? (serverHistory?.conversation ? [serverHistory.conversation] : undefined)
      const scope = scopeOf(session)
      const digests = digester.digest(scope, request)
      const known = digests.messages.findLast((message) => ends.has(scope + shortPrefix(message)))
      return describeCall({
        ...{ request, digests, session, lifetime, time: call.time },
        purpose: isPrewarm ? "pre-warm" : undefined,
        markers: markersOf(request, digests),
        recorded: serverHistory ? undefined : known?.prefix,
      })
    },
    finish(draft, outcome) {
      const last = draft.request?.messages.at(-1)
      if (last && draft.continues === undefined) ends.set(scopeOf(draft.session) + last.prefix, true)
      return finishCall(draft, outcome)
    },
  }
}
