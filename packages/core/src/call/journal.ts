import type { StoreError } from "@warmline/errors"
import type { LogItem } from "@warmline/ledger"
import {
  type CurrentValue,
  completeBaseline,
  conversationItems,
  holdsRevoked,
  itemsToRetain,
  Ledger,
  type LedgerMessage,
  type Present,
  segmentsOf,
} from "@warmline/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { LRUCache } from "lru-cache"
import { Resets } from "../memo/reset.ts"
import type { Turn } from "../memo/turn-result.ts"
import { none } from "../none.ts"
import { keysIn, Lifecycle } from "../registry/lifecycle.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { type CachedSession, SessionCache } from "../session/session-cache.ts"
import type { SessionRef } from "../session/session-id.ts"
import { Sessions } from "../session/sessions.ts"

/** What a session has told the model, and what is true now. */
export interface Journal {
  readonly ledger: Ledger
  readonly present: Present
}

/**
 * Adds the items here at once, and to the store as soon as it can. A reply with a compaction block fires `compact`
 * when it is stored. Gives the error if the store fails now, and had not before. With `areSaved`, the turn has stored them.
 */
type WriteItems = (items: readonly LogItem[], areSaved?: boolean) => Effect.Effect<readonly StoreError[]>

const metOutage = ({ errors }: Turn): boolean => errors.some((error) => error._tag === "StoreError")

function addUnwritten(ledger: Ledger, items: readonly LogItem[]): void {
  for (const item of items) ledger.add(item)
  ledger.unwritten = ledger.unwritten.concat(items)
}

function presentOf({ plan, added, memo }: Turn): Present {
  const values = new Map<string, CurrentValue>()
  for (const entries of [plan.kept, added]) {
    for (const { section, text, digest, why, inputsDigest } of entries)
      values.set(section.name, { section, text, digest, why, inputs: inputsDigest })
  }
  for (const { section, inputsDigest } of plan.needs) {
    const { declared } = section
    if (values.has(declared.name)) continue
    values.set(declared.name, { section: declared, text: null, digest: "", inputs: inputsDigest, failed: true })
  }
  // Without the store, a turn is planned under no epoch.
  return {
    values,
    clears: memo?.clears ?? 0,
    outage: plan.invalidations.epoch === "",
    format1Inputs: memo?.format1Inputs,
  }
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

const make = Effect.gen(function* () {
  const { cacheBudget } = yield* Settings
  const client = yield* StoreClient
  const sessionCache = yield* SessionCache
  const sessions = yield* Sessions
  const resets = yield* Resets
  const lifecycle = yield* Lifecycle
  /** The ledgers of sessions that this worker first met while the store was down, by session key. */
  const offlineLedgers = new LRUCache<string, Ledger>({
    maxSize: cacheBudget.offlineLedgers,
    sizeCalculation: ({ weight }, key) => 2_000 + key.length + weight,
  })
  lifecycle.onSessionsEnded((ended) => {
    if (ended.deleted) for (const key of keysIn(ended, offlineLedgers)) offlineLedgers.delete(key)
  })

  const open = (session: SessionRef, turn: Turn, history: readonly LedgerMessage[]): Journal => {
    const { cached } = turn
    const present = presentOf(turn)
    const offline = offlineLedgers.get(session.key)
    const ledger = cached?.ledger ?? (!cached && metOutage(turn) ? offline : undefined) ?? new Ledger()
    if (cached) cached.ledger = ledger
    if (cached && offline) {
      offlineLedgers.delete(session.key)
      addUnwritten(ledger, sentOffline(offline, history, present))
    }
    for (const incomplete of ledger.incompleteBaselines()) {
      // Writing it again puts its shared texts back in the store.
      const baseline = completeBaseline(incomplete, present)
      if (baseline) addUnwritten(ledger, [baseline])
    }
    return { ledger, present }
  }

  /** The way to add to a ledger that `open` gave, once its turn is over. */
  const writer = (session: SessionRef, turn: Turn, opened: Ledger): WriteItems => {
    const { cached } = turn
    // Another call can have read the whole log anew while this turn was being stored.
    const ledger = cached?.ledger ?? opened
    let isStoreDown = metOutage(turn)

    const flush = Effect.fnUntraced(function* (cached: CachedSession): Effect.fn.Return<void, StoreError> {
      const batch = ledger.unwritten.splice(0)
      if (batch.length === 0) return
      const appended = yield* Effect.onError(sessions.append(cached, batch), () =>
        Effect.sync(() => ledger.unwritten.unshift(...batch)),
      )
      if (appended && batch.some((item) => item.type === "reply" && item.compaction)) {
        yield* resets.reset(session, "compact")
      }
    })

    return Effect.fnUntraced(function* (
      items: readonly LogItem[],
      areSaved = false,
    ): Effect.fn.Return<readonly StoreError[]> {
      if (!areSaved) addUnwritten(ledger, items)
      const retained = itemsToRetain(ledger)
      if (retained) ledger.keepOnly(retained)
      if (cached) sessionCache.reweigh(cached)
      else if (isStoreDown) {
        offlineLedgers.delete(session.key)
        offlineLedgers.set(session.key, ledger)
      }
      if (!cached || isStoreDown) return none
      const { cursor } = ledger
      const shrink = retained
        ? client.call((store, namespace) =>
            store.replaceLog(namespace, session.key, cached.incarnationId, cursor, retained),
          )
        : Effect.void
      const stored = yield* Effect.result(Effect.andThen(flush(cached), shrink))
      if (stored._tag === "Success") return none
      isStoreDown = true
      return [stored.failure]
    })
  }

  return { open, writer }
})

/**
 * Gives each call its session's ledger. While the store is down, a worker goes on from what it knows, and holds its new
 * items until a later call can write them. That keeps the provider's cache through an outage.
 */
export class Journals extends Context.Service<Journals>()("warmline/Journals", { make }) {
  static readonly layer = Layer.effect(Journals, make)
}
