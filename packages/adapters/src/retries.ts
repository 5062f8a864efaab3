/** SDKs wait for less than this before a retry, unless they have backed off many times. */
const longestWait = 65_000

/** Calls that failed and may be tried again, for SDKs that give a retry no id. It is known by its `Likeness`. */
export class Retries<Likeness, Call> {
  #failed: Array<{ readonly likeness: Likeness; readonly at: number; readonly call: Call }> = []

  add(likeness: Likeness, at: number, call: Call): void {
    this.#failed.push({ likeness, at, call })
  }

  take(matches: (likeness: Likeness) => boolean, now: number): Call | undefined {
    this.#failed = this.#failed.filter(({ at }) => now - at < longestWait)
    const index = this.#failed.findIndex(({ likeness }) => matches(likeness))
    return index < 0 ? undefined : this.#failed.splice(index, 1)[0]?.call
  }
}
