import { ttlMillis, type Usage } from "@warmline/models"
import type { Prefix } from "./anthropic-prompt.ts"
import type { Exchange } from "./exchange.ts"

const lookback = 20

/** Other vendors' servers ignore markers on the Messages API. They cache every prefix, and charge nothing to write. */
function billAutomatic(
  prefixes: readonly Prefix[],
  total: number,
  output: number,
  exchange: Exchange,
): Required<Usage> {
  let read = 0
  for (const { key, tokens } of prefixes) {
    if (tokens < exchange.model.minimum) continue
    if (exchange.find(key)) read = tokens
    exchange.write(key, ttlMillis["5m"])
  }
  const usage = { uncached: total - read, written: 0, writtenLong: 0, read, output }
  exchange.bill(usage)
  return usage
}

/** Reads and writes the cache for one pass over a prompt of `total` tokens, and bills it. */
export function billPass(
  prefixes: readonly Prefix[],
  total: number,
  output: number,
  exchange: Exchange,
): Required<Usage> {
  const { model, platform } = exchange
  const automatic = platform === "direct" && (model.family === "deepseek" || model.family === "kimi")
  if (automatic) return billAutomatic(prefixes, total, output, exchange)
  const markers: number[] = []
  for (let at = 0; at < prefixes.length; at++) {
    const { ttl, tokens } = prefixes[at] as Prefix
    if (ttl && tokens >= exchange.model.minimum) markers.push(at)
  }
  const lastLong = markers.findLast((at) => prefixes[at]?.ttl === "1h") ?? -1

  let hit = -1
  for (const marker of markers) {
    const { position } = prefixes[marker] as Prefix
    for (let at = marker; at >= 0 && position - (prefixes[at] as Prefix).position < lookback; at--) {
      const entry = exchange.find((prefixes[at] as Prefix).key)
      if (entry === undefined) continue
      // A short-lived entry cannot stand under a long-lived one, so it counts only if no 1h marker past it missed.
      const missedLong = at < lastLong && !exchange.find((prefixes[lastLong] as Prefix).key)
      if (entry.lifetime === ttlMillis["5m"] && missedLong) continue
      entry.used = exchange.time
      hit = Math.max(hit, at)
      break
    }
  }

  for (const at of markers) {
    const { key, ttl = "5m" } = prefixes[at] as Prefix
    if (at > hit) exchange.write(key, ttlMillis[ttl])
  }
  const tokensAt = (at: number): number => prefixes[Math.max(at, hit)]?.tokens ?? 0
  const read = tokensAt(hit)
  const cached = tokensAt(markers.at(-1) ?? -1)
  const usage = {
    uncached: total - cached,
    written: cached - read,
    writtenLong: tokensAt(lastLong) - read,
    read,
    output,
  }
  exchange.bill(usage)
  return usage
}
