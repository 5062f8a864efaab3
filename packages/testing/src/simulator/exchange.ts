import type { Usage } from "@warmline/models"
import type { Entry } from "./cache.ts"
import type { Facts } from "./measure.ts"
import type { SimulatedModel } from "./models.ts"
import type { Refusal } from "./refusal.ts"
import type { ContentBlock, Json, Platform, WireRequest } from "./types.ts"

/** What one call sees of the simulator. */
export interface Exchange {
  /** Unique to the call. */
  readonly id: string
  readonly time: number
  readonly betas: readonly string[]
  /** The `x-session-id` header. */
  readonly sessionHeader: string | undefined
  readonly platform: Platform | "gateway"
  readonly model: SimulatedModel
  readonly framing: { readonly end: number; readonly tools: number }
  readonly strict: boolean
  measure(block: Json): Facts
  find(key: number): Entry | undefined
  write(key: number, lifetime: number): void
  /** The script's answer, or the default one. Throws a scripted error. */
  reply(request: WireRequest, state?: { compacting?: boolean; thinking?: boolean }): ContentBlock[]
  /** Adds one pass of the model to the call's bill. */
  bill(usage: Required<Usage>): void
  /** What the call has cost so far in dollars, or null if the model has no known price. */
  cost(): number | null
  /** Records the tools that the model may call. */
  offer(tools: readonly string[]): void
}

/** One HTTP API. */
export interface Endpoint {
  checkShape(body: unknown): void
  answer(request: WireRequest, exchange: Exchange): Json
  error(refusal: Refusal): Json
  readonly stream?: {
    readonly contentType: string
    frames(response: Json, request: WireRequest): Iterable<Uint8Array>
  }
}

export const noUsage: Required<Usage> = { uncached: 0, written: 0, writtenLong: 0, read: 0, output: 0 }

export function addUsage(a: Required<Usage>, b: Required<Usage>): Required<Usage> {
  return {
    uncached: a.uncached + b.uncached,
    written: a.written + b.written,
    writtenLong: a.writtenLong + b.writtenLong,
    read: a.read + b.read,
    output: a.output + b.output,
  }
}

export function blocksOf(content: string | readonly ContentBlock[] | null | undefined): readonly ContentBlock[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? [])
}

/** The objects in a list whose shape has not been checked. */
export function listOf(value: unknown): readonly Json[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "object" && item !== null) : []
}

export function tokensOf(blocks: readonly Json[], exchange: Exchange): number {
  return blocks.reduce((sum, block) => sum + exchange.measure(block).tokens, 0)
}

/** One server-sent event, named by its type if it has one. */
export function serverEvent(data: Json | string): Uint8Array {
  if (typeof data === "string") return Buffer.from(`data: ${data}\n\n`)
  return Buffer.from(`${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`)
}
