import { hash } from "node:crypto"
import type { Ttl } from "@warmline/models"
import { estimateTokens } from "@warmline/models"
import { LRUCache } from "lru-cache"
import { refuse } from "./refusal.ts"
import type { ContentBlock, Json, SimulatorOptions } from "./types.ts"

/** What the simulator needs to know of one block or tool. */
export interface Facts {
  /** The cache's view: markers aside, and with the key order of free-form JSON. */
  readonly exact: number
  /** A thinking signature's view, which ignores that order too. */
  readonly loose: number
  readonly tokens: number
  /** The markers on the block and inside it. */
  readonly markers: readonly Ttl[]
  readonly blank: boolean
  readonly image: boolean
}

const freeForm = new Set(["input", "input_schema", "parameters"])
const unrendered = new Set(["cache_control", "prompt_cache_breakpoint", "caller"])
const imageTokens = 1500
const deepest = 200

/** A 53-bit hash of a JSON value. */
export function keyOf(value: unknown): number {
  return Number.parseInt(hash("sha256", JSON.stringify([value])).slice(0, 13), 16)
}

/** Extends a prefix's key by one block's. Arithmetic, because it runs for every block of every request. */
export function chain(prefix: number, next: number): number {
  let low = Math.imul((prefix >>> 0) ^ 0x9e3779b9, 0x85ebca6b) + (next >>> 0)
  let high = Math.imul((prefix / 2 ** 32) ^ (low >>> 13), 0xc2b2ae35) + ((next / 2 ** 32) | 0)
  low = Math.imul(low ^ (low >>> 16) ^ high, 0x7feb352d)
  high = Math.imul(high ^ (high >>> 15) ^ low, 0x846ca68b)
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 15)) >>> 0)
}

/** Refuses text that is not valid Unicode, and nesting that would overflow the stack. */
export function checkJson(value: unknown, depth: number = 0): void {
  if (typeof value === "string" && !value.isWellFormed()) {
    refuse("The request body is not valid JSON: a string holds a lone surrogate")
  }
  if (typeof value !== "object" || value === null) return
  if (depth > deepest) refuse(`The request body is nested more than ${deepest} levels deep`)
  for (const [key, item] of Object.entries(value)) {
    checkJson(key)
    checkJson(item, depth + 1)
  }
}

function mapSorted(value: unknown, each: (item: unknown, key: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => each(item, ""))
  if (typeof value !== "object" || value === null) return value
  const keys = Object.keys(value).sort()
  return Object.fromEntries(keys.map((key) => [key, each((value as Json)[key], key)]))
}

function sorted(value: unknown): unknown {
  return mapSorted(value, sorted)
}

/** A hash that ignores key order. */
export function looseKeyOf(value: unknown): number {
  return keyOf(sorted(value))
}

export function ttlOf(marker: unknown): Ttl {
  const { type, ttl = "5m" } = marker as Json
  if (type !== "ephemeral" || (ttl !== "5m" && ttl !== "1h")) {
    refuse('cache_control: expected { type: "ephemeral", ttl?: "5m" | "1h" }')
  }
  return ttl
}

function study(block: Json, override: SimulatorOptions["tokens"]): Facts {
  checkJson(block)
  const markers: Ttl[] = []
  let images = 0
  let imageChars = 0
  // The provider parses a block, so only free-form JSON keeps its spelling.
  const parsed = (value: unknown, key: string): unknown => {
    if (value === null || value === undefined || (key === "is_error" && value === false)) return undefined
    if (key === "cache_control") markers.push(ttlOf(value))
    if (unrendered.has(key)) return undefined
    if (freeForm.has(key)) return value
    if (key === "content" && typeof value === "string" && block.type === "tool_result") {
      return [{ text: value, type: "text" }]
    }
    if (/^(?:input_)?image(?:_url)?$/.test(String((value as Json).type))) {
      images++
      imageChars += JSON.stringify(value).length
    }
    return mapSorted(value, parsed)
  }
  const json = JSON.stringify(parsed(block, ""))
  const plain = JSON.parse(json) as ContentBlock
  const text = plain.text ?? plain.thinking
  const chars = typeof text === "string" ? text.length : Math.max(0, json.length - imageChars)
  const exact = keyOf(json)
  return {
    exact,
    loose: typeof text === "string" ? exact : looseKeyOf(plain),
    tokens: override?.(plain) ?? estimateTokens(chars) + images * imageTokens,
    markers,
    blank: plain.type === "text" && !/\S/.test(plain.text ?? ""),
    image: images > 0,
  }
}

/** Remembers blocks by content. Remembering them by identity would miss a block that the caller has edited. */
export function createMeasure(override: SimulatorOptions["tokens"]): (block: Json) => Facts {
  const options = { maxSize: 4_000_000, sizeCalculation: (_: Facts, key: string) => key.length + 150 }
  const texts = new LRUCache<string, Facts>(options)
  const others = new LRUCache<string, Facts>(options)
  return (block) => {
    const bare = block.type === "text" && typeof block.text === "string" && Object.keys(block).length === 2
    const known = bare ? texts : others
    const key = bare ? (block.text as string) : JSON.stringify(block)
    let facts = known.get(key)
    if (facts === undefined) {
      facts = study(block, override)
      known.set(key, facts)
    }
    return facts
  }
}
