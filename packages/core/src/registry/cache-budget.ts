export const defaultCacheBytes = 256_000_000

/** Every cache that a registry has, with its share of `cacheBytes`. The shares add up to one. */
const shares = {
  /** Each session's memo and ledger. Without it, every turn would read them whole from the store. */
  sessions: 1 / 2,
  /** Copies of recent requests. Without it, every call would hash its whole history. */
  histories: 1 / 4,
  /** The ledgers of sessions first met while the store was down. Without it, an outage would break provider caches. */
  offlineLedgers: 1 / 16,
  /** The values that new sessions adopt. Without it, each new session would ask the store for each of them. */
  sharedValues: 1 / 16,
  /** What the store has read of the text that sessions share. Without it, each session would fetch and hold its own. */
  store: 1 / 16,
  /** The shared blocks of `resolve`'s prompts. Without it, every turn would lay them out again. */
  layouts: 1 / 32,
  /** The shared blocks of the adapters' prompts. Without it, each conversation would hold its own copy. */
  baselines: 1 / 32,
} as const

/** The most bytes that each cache may hold. */
export type CacheBudget = Readonly<Record<keyof typeof shares, number>>

export function divideBudget(cacheBytes: number): CacheBudget {
  const sizes = Object.entries(shares).map(([cache, share]) => [cache, Math.ceil(cacheBytes * share)])
  return Object.fromEntries(sizes) as CacheBudget
}
