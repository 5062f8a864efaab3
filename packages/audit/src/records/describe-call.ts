import { crc32 } from "node:zlib"
import { digest } from "@warmline/layout"
import { cacheRulesOf } from "@warmline/providers"
import { canonical, type DigestedItem, keyOrder, type Outcome } from "@warmline/request"
import { fuzzyHashes } from "./fuzzy-hashes.ts"
import { hashLines } from "./line-hashes.ts"
import type { BlockRecord, CallDraft, CallRecord, MessageRecord, RequestRecord, ToolRecord } from "./record.ts"
import type { Delivery, SectionState, SentRequest } from "./sent-request.ts"

/** An edit shows at the start of a run of new messages, and the predecessor at its end. */
const listed = { first: 16, last: 48 }
const detailed = { first: 3, last: 5 }
/** The most characters that one call scans for fuzzy hashes. */
const budgets = { messages: 32_000, tools: 128_000, block: 128_000 }

// What has been described, for as long as the caller keeps the object that stands for it.
const describedTools = new WeakMap<DigestedItem, readonly ToolRecord[]>()
const describedBlocks = new WeakMap<object, { readonly text: string; readonly record: BlockRecord }>()

function shortDigest(text: string): string {
  return digest(text).slice(0, 10)
}

function describeTools<Message, Tool>({ request, digests }: SentRequest<Message, Tool>): readonly ToolRecord[] {
  const { format, tools: items } = request
  const last = digests.tools.at(-1)
  if (!last) return []
  let budget = budgets.tools
  const tools =
    describedTools.get(last) ??
    items.map((tool): ToolRecord => {
      const { content, ordered } = format.neutralTool(tool)
      const text = canonical(content)
      budget -= text.length
      return {
        name: String(format.toolName(tool)).slice(0, 128),
        hash: shortDigest(text),
        order: crc32(keyOrder(ordered)).toString(36),
        chars: text.length,
        ...(budget >= 0 && { likeness: fuzzyHashes(content) }),
      }
    })
  describedTools.set(last, tools)
  return tools
}

function copySection({ name, digest, reason }: SectionState): SectionState {
  return reason === undefined ? { name, digest } : { name, digest, reason }
}

/** `key` is an object that stays the same while the text does. */
function describeBlock(key: object, text: string, sections?: readonly SectionState[]): BlockRecord {
  const known = describedBlocks.get(key)
  if (known?.text === text) return known.record
  const record = {
    hash: shortDigest(text),
    chars: text.length,
    ...(text.length <= budgets.block && { likeness: fuzzyHashes(text) }),
    ...(sections ? { sections: sections.map(copySection) } : { lines: hashLines(text) }),
  }
  describedBlocks.set(key, { text, record })
  return record
}

function hasStringContent(message: unknown): boolean {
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
      ...(hasStringContent(items[index]) && { string: true }),
    }
  }
  let budget = budgets.messages
  const full = (index: number): MessageRecord => {
    const { content } = format.neutralMessage(items[index] as Message)
    const text = canonical(content)
    const own = crc32(text.slice(0, 1024) + text.slice(-1024), text.length).toString(36)
    if (text.length > budget) return { ...brief(index), own }
    budget -= text.length
    return { ...brief(index), own, likeness: fuzzyHashes(content) }
  }
  const messages: MessageRecord[] = []
  for (let index = start; index < digested.length; index++) {
    if (index === start + listed.first) index = Math.max(index, digested.length - listed.last)
    messages.push(
      index < start + detailed.first || index >= digested.length - detailed.last ? full(index) : brief(index),
    )
  }
  let strings = 0
  for (const item of items) if (hasStringContent(item)) strings++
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
    notes: delivery.notes.map(({ section, chars, as }) => ({ section, chars, ...(as && { as }) })),
    rewritten: [...delivery.rewritten],
    ...(delivery.rewriteCause && { rewriteCause: delivery.rewriteCause }),
    ...(delivery.deadChars ? { deadChars: delivery.deadChars } : {}),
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
  const { id, answered, usage, extra, fallbackModel, billing, blind, retention, diagnosis, server } = outcome
  return {
    ...draft,
    ...(fallbackModel !== undefined && { model: fallbackModel }),
    ...(id !== undefined && { id }),
    ...(answered !== undefined && { answered }),
    usage,
    ...(extra && extra.length > 0 && { extra }),
    ...(billing && { billing }),
    ...(blind && { blind }),
    ...(retention !== undefined && { retention }),
    ...(diagnosis && { diagnosis }),
    ...(server && { server }),
  }
}
