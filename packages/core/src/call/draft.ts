import { movedTurns } from "@warmline/ledger"
import type { UseTimes } from "./call-state.ts"
import { type CallInputs, compose } from "./compose.ts"
import type { TrimmedRequest } from "./trim-request.ts"

type Inputs<Request, Message, Tool> = CallInputs<Message, Tool> & TrimmedRequest<Request, Message, Tool>

/** A call that has been composed, and may still be thrown away. */
export interface Drafted<Request, Message, Tool> {
  readonly inputs: Inputs<Request, Message, Tool>
  readonly composed: ReturnType<typeof compose<Message, Tool>>
  /** Notes that its system blocks have been sent. */
  accept(): void
}

/** Composes a call. If what that adds takes it past `maxTokens`, its history is cut further and it is composed again. */
export function draftCall<Request, Message, Tool>(
  inputs: Inputs<Request, Message, Tool>,
): Drafted<Request, Message, Tool> {
  const { lastUsed } = inputs.state
  const used = new Map<string, number>()
  const pending: UseTimes = { get: (prefix) => lastUsed.get(prefix), set: (prefix, time) => used.set(prefix, time) }
  const composed = compose({ ...inputs, state: { ...inputs.state, lastUsed: pending } })
  const { trim } = composed.decision.checkpoint
  const shorter = trim && inputs.shorten?.(trim)
  if (shorter) return draftCall({ ...inputs, ...shorter })
  return {
    inputs,
    composed,
    accept() {
      for (const [prefix, time] of used) lastUsed.set(prefix, time)
    },
  }
}

/**
 * Whether a call can be composed before its turn is stored. Items from an outage have to be written before it. And
 * where a compaction block has taken the place of a history's start, composing adds to the ledger, which cannot be undone.
 */
export function canDraftEarly<Message, Tool>({ ledger, digests }: CallInputs<Message, Tool>): boolean {
  return ledger.unwritten.length === 0 && movedTurns(ledger, digests.messages).length === 0
}

/** Whether the history has several replies after the ledger's latest request. A guess would then most likely be refused. */
export function hasGoneOnElsewhere<Message, Tool>({ ledger, digests }: CallInputs<Message, Tool>): boolean {
  const last = digests.messages.findLastIndex(({ history }) => history === ledger.newest?.item.history)
  const later = last < 0 ? [] : digests.messages.slice(last + 1)
  return later.filter(({ role }, at) => role === "assistant" && later[at - 1]?.role !== "assistant").length > 1
}
