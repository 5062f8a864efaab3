import type { Ttl } from "@warmline/models"
import { cacheControl } from "../anthropic/format.ts"
import { ttlOf } from "../anthropic/shape.ts"
import type { Holder } from "./types.ts"

export type DialectName = "anthropic" | "bedrock" | "openai" | "other"

/** How one provider spells markers in `providerOptions`. */
export interface Dialect {
  readonly name: DialectName | "gateway"
  /** The keys of `providerOptions` that it reads. */
  readonly spaces: readonly string[]
  /** The names that a marker can have. */
  readonly keys: readonly string[]
  /** The space and the name of each place that a marker is written to. */
  readonly targets: ReadonlyArray<readonly [string, string]>
  /** It accepts any markers that the app places, so those are never changed. */
  readonly keepsOwn?: true
  marker(ttl: Ttl): object
}

export const dialects: Readonly<Record<Dialect["name"], Dialect>> = {
  anthropic: {
    name: "anthropic",
    spaces: ["anthropic"],
    keys: ["cacheControl", "cache_control"],
    targets: [["anthropic", "cacheControl"]],
    marker: cacheControl,
  },
  // Providers that speak Chat Completions. Each reads only its own options, and a model does not show which it is from.
  gateway: {
    name: "gateway",
    spaces: ["openrouter", "anthropic", "openaiCompatible"],
    keys: ["cacheControl", "cache_control"],
    targets: [
      ["anthropic", "cacheControl"],
      ["openaiCompatible", "cache_control"],
    ],
    marker: cacheControl,
  },
  bedrock: {
    name: "bedrock",
    spaces: ["bedrock", "amazonBedrock"],
    keys: ["cachePoint"],
    targets: [["bedrock", "cachePoint"]],
    marker: (ttl) => ({ ...cacheControl(ttl), type: "default" }),
  },
  openai: {
    name: "openai",
    spaces: ["openai", "azure"],
    keys: ["promptCacheBreakpoint"],
    targets: [["openai", "promptCacheBreakpoint"]],
    keepsOwn: true,
    marker: () => ({ mode: "explicit" }),
  },
  other: { name: "other", spaces: [], keys: [], targets: [], marker: () => ({}) },
}

export function optionOf({ spaces }: Dialect, { providerOptions }: Holder, key: string): unknown {
  if (providerOptions === undefined) return undefined
  for (const space of spaces) {
    const value = providerOptions?.[space]?.[key]
    if (value !== undefined && value !== null) return value
  }
  return undefined
}

export function markerOf(dialect: Dialect, holder: Holder): Ttl | undefined {
  if (holder.providerOptions === undefined) return undefined
  const marker = dialect.keys.map((key) => optionOf(dialect, holder, key)).find(Boolean)
  if (!marker) return undefined
  return ttlOf(marker as never) === "1h" ? "1h" : "5m"
}

/** The holder with this marker or with none, and the very same holder if that is what it has. */
export function withMarker<H extends Holder>(dialect: Dialect, holder: H, ttl: Ttl | undefined): H {
  if (markerOf(dialect, holder) === ttl) return holder
  const providerOptions = { ...holder.providerOptions }
  for (const space of dialect.spaces) {
    const entries = Object.entries(providerOptions[space] ?? {}).filter(([key]) => !dialect.keys.includes(key))
    const [, key] = dialect.targets.find(([target]) => target === space) ?? []
    if (ttl && key) entries.push([key, dialect.marker(ttl)])
    if (entries.length > 0) providerOptions[space] = Object.fromEntries(entries)
    else delete providerOptions[space]
  }
  return { ...holder, providerOptions }
}
