import { crc32 } from "node:zlib"
import { digest } from "@warmline/layout/digest"
import { LRUCache } from "lru-cache"
import type { Role, Seen } from "./history.ts"
import { likeness } from "./likeness.ts"
import { hashLines, type Lines } from "./lines.ts"
import type { Delivery, Listed, Marker, Outcome, Outline, Provider, Reset, SectionState } from "./outline.ts"
import { canonical, keyOrder } from "./snapshot.ts"
import type { TurnRecord } from "./turn-record.ts"

/** A tool or a system block. */
export interface PartRecord {
  readonly hash: string
  readonly chars: number
  readonly likeness?: string | undefined
}

export interface ToolRecord extends PartRecord {
  readonly name: string
  /** A hash of the order of its keys, which `hash` ignores. */
  readonly order: string
}

/** Has `sections` if warmline laid it out, and `lines` if it is the app's own. */
export interface BlockRecord extends PartRecord {
  readonly sections?: readonly SectionState[] | undefined
  readonly lines?: Lines | undefined
}

export interface MessageRecord {
  readonly index: number
  /** A digest of the history up to here, and after a dot one of its key order and thinking. */
  readonly prefix: string
  readonly role: Role
  /** The size of the history up to here. */
  readonly chars: number
  /** A hash of this message alone, by which it is known at another place. */
  readonly own?: string | undefined
  readonly likeness?: string | undefined
  readonly thinking?: true | undefined
  readonly compaction?: true | undefined
  /** Its content was a string and not a list of blocks. */
  readonly string?: true | undefined
}

export interface RequestRecord {
  readonly tools: readonly ToolRecord[]
  readonly system: readonly BlockRecord[]
  /** The last message that an earlier record listed. */
  readonly after?: MessageRecord | undefined
  /** The messages that follow it. A long run is listed by its two ends. */
  readonly messages: readonly MessageRecord[]
  /** How many messages of the whole history had a string as their content. */
  readonly strings: number
  /** A hash for each setting that was given. */
  readonly settings: Readonly<Record<string, string>>
  readonly markers: readonly Marker[]
  readonly markersOnly: boolean
  readonly offset?: number | undefined
  readonly lifetime?: number | undefined
}

/** A call whose response is still to come. */
export interface CallDraft {
  readonly format: 1
  readonly kind: "call"
  readonly provider: Provider
  readonly model: string
  readonly time?: number | undefined
  readonly session?: readonly string[] | undefined
  readonly purpose?: Outline["purpose"]
  /** The id of the response that this call follows, where the request does not show it. */
  readonly continues?: string | undefined
  /** Absent where a log holds only usage. */
  readonly request?: RequestRecord | undefined
  /** Here `current` lists only what differs from the system blocks, with an empty digest for a section that has gone. */
  readonly delivery?: Omit<Delivery, "reset"> | undefined
  readonly reset?: Reset | undefined
  /** The log line that it was read from. */
  readonly source?: { readonly file: string; readonly line: number } | undefined
}

/** One call to a provider, as plain JSON: names, hashes and sizes, and never text. */
export interface CallRecord extends CallDraft, Outcome {}

export type AuditRecord = TurnRecord | CallRecord

/** An edit shows at the start of a run of new messages, and the predecessor at its end. */
const listed = { first: 16, last: 48 }
const detailed = { first: 3, last: 5 }
/** The most characters that one call scans for likenesses. */
const budgets = { messages: 32_000, tools: 128_000, block: 128_000 }

// Sessions mostly have the same tools and blocks. These are keyed by digest, and hold no text.
const toolLists = new LRUCache<string, readonly ToolRecord[]>({ max: 100 })
const texts = new LRUCache<string, BlockRecord>({ max: 200 })
const blocks = new WeakMap<object, { readonly text: string; readonly record: BlockRecord }>()

function short(text: string): string {
  return digest(text).slice(0, 10)
}

function nameOf(tool: unknown): string {
  type Named = { name?: unknown; type?: unknown }
  const { function: inner, custom, toolSpec } = tool as Record<string, Named | undefined>
  const { name, type } = inner ?? custom ?? toolSpec ?? (tool as Named)
  return String(name ?? type ?? "tool").slice(0, 128)
}

function describeTools<Tool>({ items, shape, seen }: Listed<Tool>): readonly ToolRecord[] {
  const last = seen.at(-1)
  if (!last) return []
  let budget = budgets.tools
  const tools =
    toolLists.get(last.prefix) ??
    items.map((tool): ToolRecord => {
      const { content, ordered } = shape(tool)
      const text = canonical(content)
      budget -= text.length
      return {
        name: nameOf(tool),
        hash: short(text),
        order: crc32(keyOrder(ordered)).toString(36),
        chars: text.length,
        ...(budget >= 0 && { likeness: likeness(content) }),
      }
    })
  toolLists.set(last.prefix, tools)
  return tools
}

function copySection({ name, digest, reason }: SectionState): SectionState {
  return reason === undefined ? { name, digest } : { name, digest, reason }
}

function describeText(text: string, withLines: boolean): BlockRecord {
  const hash = short(text)
  const record = texts.get(hash + withLines) ?? {
    hash,
    chars: text.length,
    ...(text.length <= budgets.block && { likeness: likeness(text) }),
    ...(withLines && { lines: hashLines(text) }),
  }
  texts.set(hash + withLines, record)
  return record
}

function describeBlock(block: Outline["system"][number]): BlockRecord {
  const { text, sections } = block
  const key = block.identity ?? sections ?? block
  const known = blocks.get(key)
  if (known?.text === text) return known.record
  const described = describeText(text, sections === undefined)
  const record = sections ? { ...described, sections: sections.map(copySection) } : described
  blocks.set(key, { text, record })
  return record
}

function isString(message: unknown): boolean {
  return typeof (message as { content?: unknown }).content === "string"
}

/** `Seen.prefix` as a record spells it. */
export function shortPrefix(seen: Seen): string {
  return seen.history.slice(0, 11) + seen.prefix.slice(seen.history.length)
}

function describeMessages<Message>(
  { items, shape, seen }: Listed<Message>,
  recorded: string | undefined,
): Pick<RequestRecord, "after" | "messages" | "strings"> {
  const start = recorded === undefined ? 0 : seen.findLastIndex((message) => message.prefix === recorded) + 1
  const brief = (index: number): MessageRecord => {
    const message = seen[index] as Seen
    return {
      index,
      prefix: shortPrefix(message),
      role: message.role,
      chars: message.chars,
      ...(message.thinking !== undefined && { thinking: true }),
      ...(message.compaction !== undefined && { compaction: true }),
      ...(isString(items[index]) && { string: true }),
    }
  }
  let budget = budgets.messages
  const full = (index: number): MessageRecord => {
    const { content } = shape(items[index] as Message)
    const text = canonical(content)
    const own = crc32(text.slice(0, 1024) + text.slice(-1024), text.length).toString(36)
    if (text.length > budget) return { ...brief(index), own }
    budget -= text.length
    return { ...brief(index), own, likeness: likeness(content) }
  }
  const messages: MessageRecord[] = []
  for (let index = start; index < seen.length; index++) {
    if (index === start + listed.first) index = Math.max(index, seen.length - listed.last)
    messages.push(index < start + detailed.first || index >= seen.length - detailed.last ? full(index) : brief(index))
  }
  let strings = 0
  for (const item of items) if (isString(item)) strings++
  return { ...(start > 0 && { after: brief(start - 1) }), messages, strings }
}

function describeDelivery(delivery: Delivery, system: readonly BlockRecord[]): CallDraft["delivery"] {
  const baseline = new Map<string, string>()
  for (const block of system) for (const { name, digest } of block.sections ?? []) baseline.set(name, digest)
  const current: SectionState[] = []
  for (const section of delivery.current) {
    if (baseline.get(section.name) !== section.digest) current.push(copySection(section))
    baseline.delete(section.name)
  }
  for (const name of baseline.keys()) current.push({ name, digest: "" })
  return {
    current,
    notes: delivery.notes.map(({ section, chars }) => ({ section, chars })),
    rewritten: [...delivery.rewritten],
    ...(delivery.rewriteCause && { rewriteCause: delivery.rewriteCause }),
    continued: delivery.continued,
    thinkingFrom: delivery.thinkingFrom,
  }
}

/** Call this before the request leaves. The draft keeps no reference to the app's objects. */
export function describeCall<Message, Tool>(outline: Outline<Message, Tool>): CallDraft {
  const { provider, time, session, purpose, continues, lifetime, offset, delivery } = outline
  const system = outline.system.map(describeBlock)
  const settings: Record<string, string> = {}
  for (const [name, value] of Object.entries(outline.settings)) {
    if (value !== undefined && value !== null) settings[name] = crc32(canonical(value)).toString(36)
  }
  if (outline.messages.seen.at(-1)?.images) settings.images = "1"
  return {
    format: 1,
    kind: "call",
    provider,
    model: outline.model,
    ...(time !== undefined && { time }),
    ...(session && { session: [...session] }),
    ...(purpose && { purpose }),
    ...(continues !== undefined && { continues }),
    request: {
      tools: describeTools(outline.tools),
      system,
      ...describeMessages(outline.messages, outline.recorded),
      settings,
      markers: outline.markers.map(({ area, index, position, ttl }) => ({ area, index, position, ttl })),
      markersOnly: outline.markersOnly ?? (provider === "anthropic" || provider === "bedrock"),
      ...(offset !== undefined && { offset }),
      ...(lifetime !== undefined && { lifetime }),
    },
    ...(delivery && { delivery: describeDelivery(delivery, system) }),
    ...(delivery?.reset && { reset: { event: delivery.reset.event, count: delivery.reset.count } }),
  }
}

export function finishCall(draft: CallDraft, outcome: Outcome): CallRecord {
  const { id, answered, usage, extra, blind, retention, diagnosis, server } = outcome
  return {
    ...draft,
    ...(id !== undefined && { id }),
    ...(answered !== undefined && { answered }),
    usage,
    ...(extra && extra.length > 0 && { extra }),
    ...(blind && { blind }),
    ...(retention !== undefined && { retention }),
    ...(diagnosis && { diagnosis }),
    ...(server && { server }),
  }
}
