import type { StoreError } from "@warmline/errors"
import type { Declared } from "@warmline/ledger"
import { type Announcements, announcedFor } from "@warmline/store"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Listing } from "../registry/catalog.ts"
import { Settings } from "../registry/settings.ts"
import { StoreClient } from "../registry/store-client.ts"
import { declarationId } from "./precedence.ts"

const announceEvery = 60_000

/** The latest announcement of one declaration, by any worker. */
interface Announcement {
  /** The time that the store holds, which is on the clock of the worker that announced it. */
  readonly time: number
  /** When that was on this worker's clock, as far as it can tell. */
  readonly at: number
}

const make = Effect.gen(function* () {
  const { namespace } = yield* Settings
  const client = yield* StoreClient
  /** By declaration id. */
  let announcements = new Map<string, Announcement>()
  let lastAskedAt = -Infinity
  let ownAnnouncement: { listing: Listing; readonly ids: ReadonlySet<string>; readonly at: number } | undefined
  let storeClockOffset: number | undefined

  const remember = ({ times, clock }: Announcements, askedAt: number): void => {
    const now = namespace.now()
    const latest = new Map<string, Announcement>()
    for (const [id, time] of Object.entries(times)) {
      const before = announcements.get(id)
      // Whatever another worker's clock says, what is new here was announced between the last look and this one.
      const at = before?.time === time ? before.at : Math.max(time, lastAskedAt)
      latest.set(id, { time, at: Math.min(at, now) })
    }
    announcements = latest
    lastAskedAt = askedAt
    if (clock !== undefined) storeClockOffset = clock - performance.now()
  }

  const exchange = Effect.fnUntraced(function* (ids: readonly string[]): Effect.fn.Return<void, StoreError> {
    const askedAt = namespace.now()
    remember(yield* client.call((store) => store.announce(namespace, ids)), askedAt)
  })

  /** Makes the next turn announce, after a sign that the store missed or lost an announcement. */
  const forgetAnnouncement = (): void => {
    ownAnnouncement = undefined
  }

  return {
    /** The store's clock, if it has one of its own. */
    storeNow: (): number | undefined =>
      storeClockOffset === undefined ? undefined : Math.round(storeClockOffset + performance.now()),

    /** When the last worker with this declaration counts as stopped, unless it is heard from again. */
    runsUntil: (section: Declared): number =>
      (announcements.get(declarationId(section))?.at ?? -Infinity) + announcedFor,

    /** Whether a minute has passed, or there is a declaration that the store has not been told of. */
    isAnnouncementDue(listing: Listing): boolean {
      const own = ownAnnouncement
      if (!own || Math.abs(namespace.now() - own.at) >= announceEvery) return true
      if (own.listing !== listing && !listing.ids.every((id) => own.ids.has(id))) return true
      own.listing = listing
      return false
    },

    announce: (listing: Listing): Effect.Effect<void, StoreError> =>
      Effect.suspend(() => {
        ownAnnouncement = { listing, ids: new Set(listing.ids), at: namespace.now() }
        return Effect.onError(exchange(listing.ids), () => Effect.sync(forgetAnnouncement))
      }),

    /** Asks the store for the latest announcements. */
    refresh: exchange([]),
    forgetAnnouncement,
  }
})

/**
 * Tells the store which declarations this worker has, and learns which the other workers have. During a deploy, that
 * is how a worker knows whether the code that stored a value is still running somewhere.
 */
export class Presence extends Context.Service<Presence>()("warmline/Presence", { make }) {
  static readonly layer = Layer.effect(Presence, make)
}
