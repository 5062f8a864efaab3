/** Sessions that were reset or deleted: the one with this key or, with `prefix`, all whose keys start with it. */
export interface Ending {
  readonly key: string
  readonly prefix: boolean
  readonly deleted: boolean
}

/** The keys of a cache of sessions that an ending reaches. */
export function reached(ending: Ending, cache: { keys(): Iterable<string> }): string[] {
  return ending.prefix ? [...cache.keys()].filter((key) => key.startsWith(ending.key)) : [ending.key]
}
