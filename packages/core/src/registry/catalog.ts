import { InvalidSectionError, UnknownSectionError } from "@warmline/errors"
import { compareFrames, sources } from "@warmline/layout"
import type { Declared } from "@warmline/ledger"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { declarationId, rankOf } from "../memo/precedence.ts"
import { declare, type Registered } from "./declare.ts"
import { limits } from "./limits.ts"

/** The catalog at one moment. Its identity changes whenever a section comes or goes. */
export interface Listing {
  /** In layout order. */
  readonly sections: readonly Registered[]
  /** Every context key in use, with a section that uses it: one that requires it, if any does. */
  readonly uses: ReadonlyArray<readonly [key: string, section: Registered]>
  /** The id of every declaration, withdrawals included. */
  readonly ids: readonly string[]
  /** The withdrawals of volatile sections, which other workers compute whether or not a session holds a value. */
  readonly withdrawnVolatile: readonly Declared[]
}

function takenMessage(holder: Declared, claimant: Declared): string {
  const taken = `A section named ${JSON.stringify(holder.name)} is already registered.`
  const rank = (section: Declared): number => sources.indexOf(section.source ?? "developer")
  if (rank(claimant) <= rank(holder)) return `${taken} Withdraw it first, or choose another name.`
  const [high, low] = [holder, claimant].map((section) => section.source ?? "developer")
  return `${taken} Its source is ${high}, which a ${low} section may not replace. Choose another name.`
}

let lastRevision = 0

/** Revisions order changes among workers, so this is the real time even where a registry's clock stands still. */
function currentRevision(): number {
  lastRevision = Math.max(Date.now(), lastRevision)
  return lastRevision
}

/** A revision that lies strictly between those that this process gives before and after it. */
function nextRevision(above: number): number {
  const step = 2 ** -10
  const revision = currentRevision() + step
  lastRevision = revision + step
  return Math.max(revision, above + step)
}

interface Withdrawal {
  /** What stands for the section in a memo, so that other workers learn that it is gone. */
  readonly declared: Declared
  readonly volatile: boolean
}

function listingOf(registered: readonly Registered[], withdrawals: readonly Withdrawal[]): Listing {
  const sections = registered.toSorted((a, b) => compareFrames(a.frame, b.frame))
  const uses = new Map<string, Registered>()
  for (const section of sections) {
    for (const key of section.declared.uses ?? []) {
      if (!uses.has(key) || !section.optional.includes(key)) uses.set(key, section)
    }
  }
  const ids = [...sections, ...withdrawals].map(({ declared }) => declarationId(declared))
  const withdrawnVolatile = withdrawals.filter(({ volatile }) => volatile).map(({ declared }) => declared)
  return { sections, uses: [...uses], ids, withdrawnVolatile }
}

const make = Effect.sync(() => {
  const sections = new Map<string, Registered>()
  /** Oldest first. */
  const withdrawals = new Map<string, Withdrawal>()
  let highestRevision = 0
  let listing: Listing | undefined

  const changeRevision = (): number => {
    highestRevision = nextRevision(highestRevision)
    return highestRevision
  }

  const withdraw = (section: Declared): void => {
    const { name, layer, order, version, placement } = section
    const change = { revision: changeRevision(), replaces: rankOf(section), withdrawn: true } as const
    sections.delete(name)
    const declared = { name, tier: "session", layer, order, version, placement, ...change } as const
    withdrawals.set(name, { declared, volatile: section.reason !== undefined })
    if (withdrawals.size > limits.sections) withdrawals.delete(withdrawals.keys().next().value as string)
    listing = undefined
  }

  return {
    /** Returns the function that withdraws the section. Throws `InvalidSectionError`. */
    add(definition: unknown, services: Context.Context<never>): () => void {
      const withdrawn = withdrawals.get((definition as Declared | undefined)?.name ?? "")?.declared
      const revision = withdrawn ? changeRevision() : currentRevision()
      const section = declare(definition, services, { revision, ...(withdrawn && { replaces: rankOf(withdrawn) }) })
      const { name } = section.declared
      const holder = sections.get(name)
      if (holder)
        throw new InvalidSectionError({ section: name, message: takenMessage(holder.declared, section.declared) })
      if (sections.size >= limits.sections) {
        const message = `Section ${JSON.stringify(name)} is one more than the ${limits.sections} that a registry holds. Merge sections, or vary one by context with \`uses\`.`
        throw new InvalidSectionError({ section: name, message })
      }
      sections.set(name, section)
      withdrawals.delete(name)
      listing = undefined
      return () => {
        if (sections.get(name) === section) withdraw(section.declared)
      }
    },

    /** Makes this worker's later changes outrank a stored declaration, even one from a worker whose clock is ahead. */
    notice({ revision = 0 }: Declared): void {
      highestRevision = Math.max(highestRevision, revision)
    },

    get(name: string): Registered | undefined {
      return sections.get(name)
    },

    /** Throws `UnknownSectionError`. */
    require(name: string): Registered {
      const section = sections.get(name)
      if (section) return section
      const known = [...sections.keys()].sort()
      const names = known.slice(0, 30).join(", ") + (known.length > 30 ? ", …" : "")
      const message = `No section is named ${JSON.stringify(name)}. Registered sections: ${names || "none"}.`
      throw new UnknownSectionError({ section: String(name), known, message })
    },

    /** What stands for a section that this worker has withdrawn. */
    withdrawal(name: string): Declared | undefined {
      return withdrawals.get(name)?.declared
    },

    listing(): Listing {
      listing ??= listingOf([...sections.values()], [...withdrawals.values()])
      return listing
    },
  }
})

/** The sections that this worker has registered, and those that it has withdrawn. */
export class Catalog extends Context.Service<Catalog>()("warmline/Catalog", { make }) {
  static readonly layer = Layer.effect(Catalog, make)
}
