import { snapshot, unchanged } from "@warmline/request"

/** The SDK waits for less than this before a retry, unless it has backed off five times. */
const longestWait = 65_000

/**
 * Calls that failed and may be tried again. The SDK gives a retry new objects and no id, so a retry is known by
 * having the same content soon after.
 */
export class Retries<Prepared> {
  #failed: Array<{ readonly copy: unknown; readonly tag: unknown; readonly at: number; readonly call: Prepared }> = []

  /** `tag` is an object that only the same call has, where there is one. */
  add(request: unknown, tag: unknown, at: number, call: Prepared): void {
    this.#failed.push({ copy: snapshot(request), tag, at, call })
  }

  take(request: unknown, tag: unknown, now: number): Prepared | undefined {
    this.#failed = this.#failed.filter(({ at }) => now - at < longestWait)
    const index = this.#failed.findIndex((failed) => failed.tag === tag && unchanged(failed.copy, request))
    return index < 0 ? undefined : this.#failed.splice(index, 1)[0]?.call
  }
}
