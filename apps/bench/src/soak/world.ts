import type { Bills } from "./bills.ts"
import type { Account } from "./expert.ts"
import type { Fleet } from "./fleet.ts"

/** What all users of one run have in common. */
export interface World {
  readonly fleet: Fleet
  /** The oldest edition of each tenant's policy that may still be served. */
  readonly policies: Map<string, number>
  /** One for each of the expert's ways. */
  readonly accounts: readonly Account[]
  readonly bills: Bills
  count(what: string): void
  report(problem: string, evidence?: object): void
}
