import { compareFrames, sources } from "@warmline/layout/part"
import type * as Context from "effect/Context"
import { declare, type Registered } from "./declare.ts"
import { InvalidSectionError, UnknownSectionError } from "./errors.ts"
import { limits } from "./limits.ts"
import { frameFor } from "./resolved.ts"
import type { Declared } from "./stored.ts"

/** The catalog at one moment. Its identity changes whenever a section comes or goes. */
export interface Listing {
  /** In layout order. */
  readonly sections: readonly Registered[]
  /** Every context key in use, with a section that uses it. */
  readonly uses: ReadonlyArray<readonly [key: string, section: string]>
}

function takenMessage(holder: Declared, claimant: Declared): string {
  const taken = `A section named ${JSON.stringify(holder.name)} is already registered.`
  const rank = (section: Declared): number => sources.indexOf(section.source ?? "developer")
  if (rank(claimant) <= rank(holder)) return `${taken} Withdraw it first, or choose another name.`
  const [high, low] = [holder, claimant].map((section) => section.source ?? "developer")
  return `${taken} Its source is ${high}, which a ${low} section may not replace. Choose another name.`
}

/** The sections that this worker knows. */
export class Catalog {
  readonly #sections = new Map<string, Registered>()
  readonly #withdrawals = new Map<string, number>()
  #listing: Listing | undefined

  /** Returns the function that withdraws the section. Throws `InvalidSectionError`. */
  add(definition: unknown, services: Context.Context<never>): () => void {
    const revision = this.#withdrawals.get((definition as Declared | undefined)?.name ?? "") ?? 0
    const section = declare(definition, services, revision)
    const { name } = section.declared
    const holder = this.#sections.get(name)
    if (holder)
      throw new InvalidSectionError({ section: name, message: takenMessage(holder.declared, section.declared) })
    if (this.#sections.size >= limits.sections) {
      const message = `Section ${JSON.stringify(name)} is one more than the ${limits.sections} that a registry holds. Merge sections, or vary one by context with \`uses\`.`
      throw new InvalidSectionError({ section: name, message })
    }
    this.#sections.set(name, section)
    this.#listing = undefined
    return () => {
      if (this.#sections.get(name) !== section) return
      this.#sections.delete(name)
      this.#withdrawals.set(name, revision + 1)
      this.#listing = undefined
    }
  }

  get(name: string): Registered | undefined {
    return this.#sections.get(name)
  }

  /** Throws `UnknownSectionError`. */
  require(name: string): Registered {
    const section = this.#sections.get(name)
    if (section) return section
    const known = [...this.#sections.keys()].sort()
    const names = known.slice(0, 30).join(", ") + (known.length > 30 ? ", …" : "")
    const message = `No section is named ${JSON.stringify(name)}. Registered sections: ${names || "none"}.`
    throw new UnknownSectionError({ section: String(name), known, message })
  }

  /** A withdrawn section leaves live sessions. One that this worker never knew stays in them. */
  wasWithdrawn(name: string): boolean {
    return this.#withdrawals.has(name)
  }

  get listing(): Listing {
    if (this.#listing) return this.#listing
    const sections = [...this.#sections.values()].sort((a, b) =>
      compareFrames(frameFor(a.declared), frameFor(b.declared)),
    )
    const uses = new Map(sections.flatMap(({ declared }) => (declared.uses ?? []).map((key) => [key, declared.name])))
    this.#listing = { sections, uses: [...uses] }
    return this.#listing
  }
}
