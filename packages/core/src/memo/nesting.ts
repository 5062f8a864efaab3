import { AsyncLocalStorage } from "node:async_hooks"
import { InvalidInputError } from "@warmline/errors"
import type { Namespace } from "@warmline/store"
import { none } from "../none.ts"
import { limits } from "../registry/limits.ts"

// A compute may start turns of its own. Knowing which computes a turn is inside lets it refuse to wait for itself.

/** What a compute is run for. */
export interface Purpose {
  /** Stands for the registry, and is compared by identity. */
  readonly namespace: Namespace
  /** A preview has none. */
  readonly sessionKey?: string | undefined
  /** The key of the shared value that it will give. */
  readonly sharedKey?: string | undefined
}

const current = new AsyncLocalStorage<RunningCompute>()

/** The unfinished computes that the caller is inside, outermost first. */
function enclosing(): readonly RunningCompute[] {
  const innermost = current.getStore()
  return innermost ? [...innermost.outer, innermost].filter(({ finished }) => !finished) : none
}

/** One compute, from its start until it has finished. What it leaves running after that is not inside it. */
export class RunningCompute {
  readonly section: string
  readonly purpose: Purpose
  readonly outer: readonly RunningCompute[] = enclosing()
  finished = false

  constructor(section: string, purpose: Purpose) {
    this.section = section
    this.purpose = purpose
  }

  run<A>(work: () => A): A {
    return current.run(this, work)
  }

  finish(): void {
    this.finished = true
  }
}

export function isComputingShared(namespace: Namespace, sharedKey: string): boolean {
  return enclosing().some(({ purpose }) => purpose.namespace === namespace && purpose.sharedKey === sharedKey)
}

/** Refuses a turn inside one of its own session's computes, or inside too many. */
export function checkNesting(namespace: Namespace, sessionKey?: string): InvalidInputError | undefined {
  const computes = enclosing()
  if (computes.length === 0) return undefined
  const own =
    sessionKey && computes.find(({ purpose }) => purpose.namespace === namespace && purpose.sessionKey === sessionKey)
  if (!own && computes.length < limits.nestedComputes) return undefined
  const { section } = own || (computes.at(-1) as RunningCompute)
  const message = own
    ? `The compute of section ${JSON.stringify(section)} started a turn of its own session, which would wait for that compute. Pass it what it needs through \`uses\`, or use a session of another registry.`
    : `The compute of section ${JSON.stringify(section)} started a turn inside ${computes.length} computes that each started one. End the recursion, or use a registry without this section.`
  return new InvalidInputError({ section, message })
}
