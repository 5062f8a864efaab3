/** How many of the latest keys are compared one by one. */
const near = 16

class Generation<Value> {
  readonly keys: string[] = []
  readonly values: Value[] = []
  readonly #index = new Map<string, number>()
  #indexed = 0

  find(key: string): Value | undefined {
    for (; this.#indexed < this.keys.length; this.#indexed++)
      this.#index.set(this.keys[this.#indexed] as string, this.#indexed)
    const at = this.#index.get(key)
    return at === undefined ? undefined : this.values[at]
  }
}

/**
 * A map of at least the last `size` keys, for ids that are nearly always asked for just after they were set.
 * It hashes keys only when one is not, since hashing every id of a log takes about half as long as parsing it.
 */
export class Recents<Value> {
  #young = new Generation<Value>()
  #old = new Generation<Value>()
  readonly #size: number

  constructor(size: number) {
    this.#size = size
  }

  set(key: string, value: Value): void {
    if (this.#young.keys.length === this.#size) [this.#old, this.#young] = [this.#young, new Generation()]
    this.#young.keys.push(key)
    this.#young.values.push(value)
  }

  get(key: string): Value | undefined {
    const { keys, values } = this.#young
    for (let at = keys.length - 1; at >= 0 && at >= keys.length - near; at--) if (keys[at] === key) return values[at]
    if (keys.length < near && this.#old.keys.at(-1) === key) return this.#old.values.at(-1)
    return this.#young.find(key) ?? this.#old.find(key)
  }
}
