import { crc32 } from "node:zlib"
import { digest } from "@warmline/layout"
import { cacheRulesOf } from "@warmline/providers"
import type { DigestedItem, Marker, Outcome, ProviderName, Role } from "@warmline/request"
import { canonical, keyOrder } from "@warmline/request"
import { LRUCache } from "lru-cache"
import { likeness } from "./likeness.ts"
import { hashLines, type Lines } from "./lines.ts"
import type { Delivery, Reset, SectionState, SentRequest } from "./sent-request.ts"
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
  readonly provider: ProviderName
  readonly model: string
  readonly time?: number | undefined
  readonly session?: readonly string[] | undefined
  readonly purpose?: SentRequest["purpose"]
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
const describedBlocks = new WeakMap<object, { readonly text: string; readonly record: BlockRecord }>()

function short(text: string): string {
  return digest(text).slice(0, 10)
}

function describeTools<Message, Tool>({ request, digests }: SentRequest<Message, Tool>): readonly ToolRecord[] {
  const { format, tools: items } = request
  const last = digests.tools.at(-1)
  if (!last) return []
  let budget = budgets.tools
  const tools =
    toolLists.get(last.prefix) ??
    items.map((tool): ToolRecord => {
      const { content, ordered } = format.neutralTool(tool)
      const text = canonical(content)
      budget -= text.length
      return {
        name: String(format.toolName(tool)).slice(0, 128),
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

/** `key` is an object that stays the same while the text does. */
function describeBlock(key: object, text: string, sections?: readonly SectionState[]): BlockRecord {
  const known = describedBlocks.get(key)
  if (known?.text === text) return known.record
  const described = describeText(text, sections === undefined)
  const record = sections ? { ...described, sections: sections.map(copySection) } : described
  describedBlocks.set(key, { text, record })
  return record
}

function isString(message: unknown): boolean {
  return typeof (message as { content?: unknown }).content === "string"
}

/** `DigestedItem.prefix` as a record spells it. */
export function shortPrefix(digested: DigestedItem): string {
  return digested.history.slice(0, 11) + digested.prefix.slice(digested.history.length)
}

function describeMessages<Message, Tool>({
  request,
  digests,
  recorded,
}: SentRequest<Message, Tool>): Pick<RequestRecord, "after" | "messages" | "strings"> {
  const { messages: items, format } = request
  const digested = digests.messages
  const start = recorded === undefined ? 0 : digested.findLastIndex((message) => message.prefix === recorded) + 1
  const brief = (index: number): MessageRecord => {
    const message = digested[index] as DigestedItem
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
    const { content } = format.neutralMessage(items[index] as Message)
    const text = canonical(content)
    const own = crc32(text.slice(0, 1024) + text.slice(-1024), text.length).toString(36)
    if (text.length > budget) return { ...brief(index), own }
    budget -= text.length
    return { ...brief(index), own, likeness: likeness(content) }
  }
  const messages: MessageRecord[] = []
  for (let index = start; index < digested.length; index++) {
    if (index === start + listed.first) index = Math.max(index, digested.length - listed.last)
    messages.push(
      index < start + detailed.first || index >= digested.length - detailed.last ? full(index) : brief(index),
    )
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
export function describeCall<Message, Tool>(sent: SentRequest<Message, Tool>): CallDraft {
  const { request, digests, time, session, purpose, lifetime, delivery, blocks = [] } = sent
  const { provider, offset } = request
  const continues = request.serverHistory?.follows
  const system = [
    ...request.system.map(({ text }, index) => describeBlock(digests.system[index] as object, text)),
    ...blocks.map(({ text, sections }) => describeBlock(sections, text, sections)),
  ]
  const settings: Record<string, string> = {}
  for (const [name, value] of Object.entries(request.settings)) {
    if (value !== undefined && value !== null) settings[name] = crc32(canonical(value)).toString(36)
  }
  if (digests.messages.at(-1)?.images) settings.images = "1"
  return {
    format: 1,
    kind: "call",
    provider,
    model: request.model,
    ...(time !== undefined && { time }),
    ...(session && { session: [...session] }),
    ...(purpose && { purpose }),
    ...(continues !== undefined && { continues }),
    request: {
      tools: describeTools(sent),
      system,
      ...describeMessages(sent),
      settings,
      markers: sent.markers.map(({ area, index, position, ttl }) => ({ area, index, position, ttl })),
      markersOnly: request.markersOnly ?? cacheRulesOf(provider).usesMarkers,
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
