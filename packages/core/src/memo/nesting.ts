import { AsyncLocalStorage } from "node:async_hooks"
import { InvalidInputError } from "@warmline/errors"
import { limits } from "../registry/limits.ts"
import { none } from "../session/resolved.ts"

// A compute may start turns of its own. Knowing which computes a turn is inside lets it refuse to wait for itself.

/** What a compute is run for. */
export interface Purpose {
  readonly engine: object
  /** The session's key. A preview has none. */
  readonly session?: string | undefined
  /** The key of the shared value that it will give. */
  readonly shared?: string | undefined
}

const current = new AsyncLocalStorage<Computing>()

/** The unfinished computes that the caller is inside, outermost first. */
function enclosing(): readonly Computing[] {
  const innermost = current.getStore()
  return innermost ? [...innermost.outer, innermost].filter(({ finished }) => !finished) : none
}

/** One compute, from its start until it has finished. What it leaves running after that is not inside it. */
export class Computing {
  readonly section: string
  readonly purpose: Purpose
  readonly outer: readonly Computing[] = enclosing()
  finished = false

  constructor(section: string, purpose: Purpose) {
    this.section = section
    this.purpose = purpose
  }

  run<A>(work: () => A): A {
    return current.run(this, work)
  }
}

export function isComputingShared(engine: object, shared: string): boolean {
  return enclosing().some(({ purpose }) => purpose.engine === engine && purpose.shared === shared)
}

/** Refuses a turn inside one of its own session's computes, or inside too many. */
export function checkNesting(engine: object, session?: string): InvalidInputError | undefined {
  const computes = enclosing()
  if (computes.length === 0) return undefined
  const own = session && computes.find(({ purpose }) => purpose.engine === engine && purpose.session === session)
  if (!own && computes.length < limits.nestedComputes) return undefined
  const { section } = own || (computes.at(-1) as Computing)
  const message = own
    ? `The compute of section ${JSON.stringify(section)} started a turn of its own session, which would wait for that compute. Pass it what it needs through \`uses\`, or use a session of another registry.`
    : `The compute of section ${JSON.stringify(section)} started a turn inside ${computes.length} computes that each started one. End the recursion, or use a registry without this section.`
  return new InvalidInputError({ section, message })
}
