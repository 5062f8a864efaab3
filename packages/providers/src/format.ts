import type { Shape } from "@warmline/audit/history"
import type { Outline, Provider } from "@warmline/audit/outline"
import { InvalidInputError } from "@warmline/core/errors"
import { kindOf } from "@warmline/core/validate"
import type { Ttl } from "@warmline/models/cost"
import type { Model } from "@warmline/models/table"

/** How one SDK spells what warmline reads and writes. No method changes its argument. */
export interface Format<Message, Tool> {
  /** Unique among formats. */
  readonly name: string
  readonly messageShape: Shape<Message>
  readonly toolShape: Shape<Tool>
  withoutThinking(message: Message): Message
  /** The message with `clean` applied to its text. */
  mapText(message: Message, clean: (text: string) => string): Message
  /** What to send in place of a user message or a tool result so that `text` comes after it, as user text. */
  withUserNote(message: Message, text: string): readonly Message[]
  systemNote(text: string): Message
  /** The message with a marker on its last block that can carry one, or undefined if none can. */
  mark(message: Message, ttl: Ttl): Message | undefined
  /** The message with its own markers, in the order that its shape lists them, given these lifetimes or removed. */
  remark(message: Message, ttls: ReadonlyArray<Ttl | undefined>): Message
  /** The tool with this marker, or with none. */
  markTool(tool: Tool, ttl: Ttl | undefined): Tool
}

export interface OwnSystemBlock {
  readonly text: string
  /** Set if the app marked it. */
  readonly ttl?: Ttl | undefined
}

/** The app's request, as an adapter read it. */
export interface Reading<Message, Tool> extends Pick<Outline, "settings" | "offset" | "markersOnly"> {
  readonly format: Format<Message, Tool>
  readonly provider: Provider
  readonly model: string
  /** What this route to the model does not accept, whatever the table says. */
  readonly accepts?: Partial<Model> | undefined
  /** The tools in the cached prefix, in canonical order. */
  readonly tools: readonly Tool[]
  /** The tools that the model sees only once it has searched for them. */
  readonly deferredTools: readonly Tool[]
  readonly system: readonly OwnSystemBlock[]
  readonly messages: readonly Message[]
  /** See the ledger's `Request.mode`. */
  readonly mode?: "closed" | "repeat" | undefined
  /** How many markers the request may carry in all. With 0, warmline adds none. */
  readonly slots: number
  /** How many positions back a marker finds an earlier entry, itself included. Default: Anthropic's. */
  readonly reach?: number | undefined
  /** The provider marks the end of the history by itself, for this long. That takes one of the slots. */
  readonly automatic?: Ttl | undefined
  /** Set where markers have no choice of lifetime: how long entries live, in milliseconds. */
  readonly lifetime?: number | undefined
}

/** The request to send, for an adapter to spell. */
export interface Wire<Message, Tool> {
  readonly tools: readonly Tool[]
  /** The app's own blocks, then warmline's, each with the marker it is to carry. */
  readonly system: readonly OwnSystemBlock[]
  readonly messages: readonly Message[]
  /** The lifetime that the automatic marker must have. */
  readonly automatic: Ttl | undefined
}

/** Orders tools by name, by code unit, so that load order never reaches the provider. */
export function sortTools<Tool>(tools: readonly Tool[], nameOf: (tool: Tool) => string): Tool[] {
  return tools.toSorted((a, b) => {
    const [first, second] = [nameOf(a), nameOf(b)]
    return first < second ? -1 : first > second ? 1 : 0
  })
}

/** Throws `InvalidInputError` unless a field of a request is absent or a list of objects. */
export function checkObjects(field: string, value: unknown, expected = "a list of objects"): void {
  if (value === undefined || value === null) return
  const at = Array.isArray(value) ? value.findIndex((item) => typeof item !== "object" || item === null) : undefined
  if (at === -1) return
  const found =
    at === undefined ? `\`${field}\` is ${kindOf(value)}` : `\`${field}[${at}]\` is ${kindOf((value as unknown[])[at])}`
  throw new InvalidInputError({ message: `The request's ${found}. Make \`${field}\` ${expected}.` })
}

/** How many items at the start of a list pass `test`. */
export function countLeading<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  const index = items.findIndex((item) => !test(item))
  return index < 0 ? items.length : index
}

/** One text from several, for a server that takes a single system prompt. */
export function joinTexts(texts: ReadonlyArray<string | null | undefined>): string {
  return texts.filter(Boolean).join("\n\n").toWellFormed()
}

/** Applies `clean` to every string in JSON-like data, and leaves other objects as they are. */
export function mapStrings<T>(value: T, clean: (text: string) => string): T {
  if (typeof value === "string") return clean(value) as T
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, clean)) as T
  if (typeof value !== "object" || value === null || value instanceof Uint8Array || "toJSON" in value) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key.toWellFormed(), mapStrings(item, clean)]),
  ) as T
}

/** Literal parameters are inferred as read-only, which keeps `role: "user"` exact. The SDK wants them writable. */
export type Writable<T> = T extends (...args: never) => unknown
  ? T
  : T extends string | number | boolean
    ? T
    : { -readonly [Key in keyof T]: Writable<T[Key]> }
