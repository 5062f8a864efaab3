import type { StoreError } from "@warmline/errors"
import type { LogItem } from "@warmline/ledger"
import {
  type CurrentValue,
  conversationItems,
  holdsRevoked,
  itemsToRetain,
  Ledger,
  type LedgerMessage,
  type Present,
  segmentsOf,
} from "@warmline/ledger"
import * as Effect from "effect/Effect"
import { resetSession } from "../memo/reset.ts"
import type { Turn } from "../memo/turn.ts"
import type { Engine, Local, SessionRef } from "../registry/engine.ts"
import { none } from "../session/resolved.ts"

/** A session's ledger, and the way to add to it. */
export interface Journal {
  readonly ledger: Ledger
  readonly present: Present
  /**
   * Adds the items here at once, and to the store as soon as it can. A reply with a compaction block fires `compact`
   * when it is stored. Gives the error if the store fails now, and had not before.
   */
  write(items: readonly LogItem[]): Effect.Effect<readonly StoreError[]>
}

function presentOf({ plan, added, memo }: Turn): Present {
  const values = new Map<string, CurrentValue>()
  for (const entries of [plan.kept, added]) {
    for (const { section, text, digest, key } of entries)
      values.set(section.name, { section, text, digest, inputs: key })
  }
  for (const { section, key } of plan.needs) {
    const { declared } = section
    if (values.has(declared.name)) continue
    values.set(declared.name, { section: declared, text: null, digest: "", inputs: key, failed: true })
  }
  // Without the store, a turn is planned under no epoch.
  return { values, clears: memo?.clears ?? 0, outage: plan.index.epoch === "", format1Inputs: memo?.format1Inputs }
}

/**
 * What this worker sent while the store was down and it had never seen the session. The session may have been erased
 * since, so only the conversation in hand is taken over, and only if it holds nothing that an erase could be about.
 */
function sentOffline(offline: Ledger, history: readonly LedgerMessage[], present: Present): readonly LogItem[] {
  const checkpoint = segmentsOf(offline, history).at(-1)?.continues
  if (!checkpoint) return none
  const { conversation } = checkpoint.item
  const isErasable = offline
    .checkpoints()
    .some((other) => other.item.conversation === conversation && holdsRevoked(other, { ...present, outage: true }))
  return isErasable ? none : conversationItems(offline, conversation)
}

/**
 * While the store is down, a worker goes on from what it knows, and holds its new items until a later call can write
 * them. That keeps the provider's cache through an outage.
 */
export function journalFor(
  engine: Engine,
  session: SessionRef,
  turn: Turn,
  history: readonly LedgerMessage[],
): Journal {
  const { store, space } = engine
  const { local } = turn
  const present = presentOf(turn)
  let down = turn.errors.some((error) => error._tag === "StoreError")
  const offline = engine.offline.get(session.key)
  const ledger = local?.ledger ?? (!local && down ? offline : undefined) ?? new Ledger()
  if (local) local.ledger = ledger
  const add = (items: readonly LogItem[]): void => {
    for (const item of items) ledger.add(item)
    ledger.unwritten = ledger.unwritten.concat(items)
  }
  if (local && offline) {
    engine.offline.delete(session.key)
    add(sentOffline(offline, history, present))
  }

  const flush = Effect.fnUntraced(function* ({ life }: Local): Effect.fn.Return<void, StoreError> {
    const batch = ledger.unwritten.splice(0)
    const appended = yield* Effect.onError(
      engine.ask(() => store.append(space, session.key, life, batch)),
      () => Effect.sync(() => ledger.unwritten.unshift(...batch)),
    )
    if (appended && batch.some((item) => item.type === "reply" && item.compaction)) {
      yield* resetSession(engine, session, "compact")
    }
  })

  const write = Effect.fnUntraced(function* (items: readonly LogItem[]): Effect.fn.Return<readonly StoreError[]> {
    add(items)
    const retained = itemsToRetain(ledger)
    if (retained) ledger.keepOnly(retained)
    if (local) engine.reweigh(local)
    else if (down) {
      engine.offline.delete(session.key)
      engine.offline.set(session.key, ledger)
    }
    if (!local || down) return none
    const { cursor } = ledger
    const shrink = retained
      ? engine.ask(() => store.replaceLog(space, session.key, local.life, cursor, retained))
      : Effect.void
    const stored = yield* Effect.result(Effect.andThen(flush(local), shrink))
    if (stored._tag === "Success") return none
    down = true
    return [stored.failure]
  })
  return { ledger, present, write }
}
