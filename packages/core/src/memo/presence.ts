import type { StoreError } from "@warmline/errors"
import type { Declared } from "@warmline/ledger"
import { type Announced, announcedFor, callStore, type Space, type Store } from "@warmline/store"
import * as Effect from "effect/Effect"
import type { Listing } from "../registry/catalog.ts"
import { declarationId } from "./precedence.ts"

const announceEvery = 60_000

interface Heard {
  /** The time that the store holds, which is on the clock of the worker that announced it. */
  readonly time: number
  /** When that was on this worker's clock, as far as it can tell. */
  readonly at: number
}

/** Tells the store which declarations this worker has, and learns which the other workers have. */
export class Presence {
  readonly #store: Store
  readonly #space: Space
  #heard = new Map<string, Heard>()
  #heardAt = -Infinity
  #told: { listing: Listing; readonly ids: ReadonlySet<string>; readonly at: number } | undefined
  #storeClockOffset: number | undefined

  constructor(store: Store, space: Space) {
    this.#store = store
    this.#space = space
  }

  /** The store's clock, if it has one of its own. */
  storeNow(): number | undefined {
    return this.#storeClockOffset === undefined ? undefined : Math.round(this.#storeClockOffset + performance.now())
  }

  /** When the last worker with this declaration counts as stopped, unless it is heard from again. */
  runsUntil(section: Declared): number {
    return (this.#heard.get(declarationId(section))?.at ?? -Infinity) + announcedFor
  }

  /**
   * Calls the store at once if a minute has passed, or there is a declaration that it has not been told of. Gives the
   * error if that fails, and the next call then tries again.
   */
  announce(listing: Listing): Effect.Effect<StoreError | undefined> {
    const now = this.#space.now()
    const recent = this.#told && Math.abs(now - this.#told.at) < announceEvery ? this.#told : undefined
    if (recent && (recent.listing === listing || listing.ids.every((id) => recent.ids.has(id)))) {
      recent.listing = listing
      return Effect.undefined
    }
    this.#told = { listing, ids: new Set(listing.ids), at: now }
    return Effect.matchEager(this.#exchange(listing.ids), {
      onSuccess: () => undefined,
      onFailure: (error) => {
        this.repeat()
        return error
      },
    })
  }

  /** Asks the store for the latest announcements. */
  refresh(): Effect.Effect<void, StoreError> {
    return Effect.suspend(() => this.#exchange([]))
  }

  /** Makes the next turn announce, after a sign that the store missed or lost an announcement. */
  repeat(): void {
    this.#told = undefined
  }

  #exchange(ids: readonly string[]): Effect.Effect<void, StoreError> {
    const asked = this.#space.now()
    const answer = callStore(() => this.#store.announce(this.#space, ids), this.#space.timeout)
    return Effect.mapEager(answer, (announced) => this.#hear(announced, asked))
  }

  #hear({ times, clock }: Announced, asked: number): void {
    const now = this.#space.now()
    const heard = new Map<string, Heard>()
    for (const [id, time] of Object.entries(times)) {
      const before = this.#heard.get(id)
      // Whatever another worker's clock says, what is new here was announced between the last look and this one.
      const at = before?.time === time ? before.at : Math.max(time, this.#heardAt)
      heard.set(id, { time, at: Math.min(at, now) })
    }
    this.#heard = heard
    this.#heardAt = asked
    if (clock !== undefined) this.#storeClockOffset = clock - performance.now()
  }
}
