import type { UseTimes } from "./call-state.ts"
import { type CallInputs, compose } from "./compose.ts"
import type { ReadRequest } from "./read-request.ts"

type Inputs<Request, Message, Tool> = CallInputs<Message, Tool> & ReadRequest<Request, Message, Tool>

/** A call that has been composed, and may still be thrown away. */
export interface Drafted<Request, Message, Tool> {
  readonly inputs: Inputs<Request, Message, Tool>
  readonly composed: ReturnType<typeof compose<Message, Tool>>
  /** Notes that its system blocks have been sent. */
  accept(): void
}

export function draftCall<Request, Message, Tool>(
  inputs: Inputs<Request, Message, Tool>,
): Drafted<Request, Message, Tool> {
  const { lastUsed } = inputs.state
  const used = new Map<string, number>()
  const pending: UseTimes = { get: (prefix) => lastUsed.get(prefix), set: (prefix, time) => used.set(prefix, time) }
  return {
    inputs,
    composed: compose({ ...inputs, state: { ...inputs.state, lastUsed: pending } }),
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
  const history = digests.messages
  const hasMoved =
    history[0]?.compaction !== undefined &&
    history.some(({ thinking }, at) => thinking && at > 0 && ledger.at(history[at - 1]?.history ?? "").length === 0)
  return ledger.unwritten.length === 0 && !hasMoved
}

/** Whether the history has several replies after the ledger's latest request. A guess would then most likely be refused. */
export function hasGoneOnElsewhere<Message, Tool>({ ledger, digests }: CallInputs<Message, Tool>): boolean {
  const last = digests.messages.findLastIndex(({ history }) => history === ledger.newest?.item.history)
  const later = last < 0 ? [] : digests.messages.slice(last + 1)
  return later.filter(({ role }, at) => role === "assistant" && later[at - 1]?.role !== "assistant").length > 1
}
