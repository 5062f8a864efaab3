import type { Tier } from "@warmline/layout"
import { lookback, type Ttl } from "@warmline/models"
import type { DigestedItem, Marker, ParsedRequest, PlannedRequest } from "@warmline/request"
import type { NotedHistory } from "./insert-notes.ts"
import { withNote } from "./insert-notes.ts"
import { type Placed, planMarkers } from "./marker-slots.ts"
import { charsUpTo, worthwhileChars } from "./planner-input.ts"
import type { Reuse } from "./reuse.ts"

interface Spot extends Placed {
  readonly area: Marker["area"] | "automatic"
  /** In the tools, the system blocks or the noted messages. */
  readonly index: number
}

export interface Marking<Message, Tool> {
  readonly request: ParsedRequest<Message, Tool>
  readonly tools: readonly DigestedItem[]
  readonly history: readonly DigestedItem[]
  readonly blocks: ReadonlyArray<{ readonly tier: Tier; readonly text: string }>
  readonly noted: NotedHistory<Message>
  /** How much of the app's history is worth writing to the cache. */
  readonly reuse: Pick<Reuse, "length" | "fallback">
  /** How many of its messages `trim` will not change again. A marker there keeps them cached for its next cut. */
  readonly trimmedLength: number
  /** How many of its messages an earlier request may have left there. */
  readonly readLength: number
  /** How many are neither a prefill nor scoped to this turn. */
  readonly stableLength: number
  /** The session block is expected to be read again. */
  readonly isSessionBlockReused: boolean
  /** The history is cached for as long as the session block. */
  readonly ttls: Readonly<Record<Tier, Ttl>>
}

function ownSpots<Message, Tool>({ request, tools, history, noted }: Marking<Message, Tool>, offset: number): Spot[] {
  const spots: Spot[] = []
  // Sorting moves tools, so a marker among them goes where it was meant to be: on the last.
  const onTools = tools.flatMap(({ markers = [] }) => markers.map(({ ttl }) => ttl))
  if (onTools.length > 0) {
    const ttl = onTools.includes("1h") ? "1h" : "5m"
    spots.push({ area: "tools", index: tools.length - 1, position: tools.length, ttl })
  }
  for (const [index, { ttl }] of request.system.entries()) {
    if (ttl) spots.push({ area: "system", index, position: tools.length + index + 1, ttl })
  }
  const { sources, positions, messages } = noted
  for (let index = 0; index < sources.length; index++) {
    if (!history[sources[index] as number]?.markers || sources[index - 1] === sources[index]) continue
    for (const { position, ttl, refused } of request.format.neutralMessage(messages[index] as Message).markers ?? []) {
      spots.push({
        area: "messages",
        index,
        position: offset + (positions[index - 1] ?? 0) + position,
        ttl: refused ? undefined : ttl,
      })
    }
  }
  if (request.automatic) {
    const position = offset + (positions.at(-1) ?? 0)
    spots.push({ area: "automatic", index: messages.length - 1, position, ttl: request.automatic })
  }
  return spots
}

/**
 * The number of messages before the last reply, or 0 if they are too short to be worth the session block's marker. An
 * edit of the last question reads from there, and after a cold start or a long pause nothing else has left an entry.
 */
function beforeLastReply<Message, Tool>({ history, blocks, reuse }: Marking<Message, Tool>): number {
  const length = history.findLastIndex(({ role }, index) => role === "assistant" && index < reuse.length)
  const session = blocks.find(({ tier }) => tier === "session")?.text.length ?? 0
  return charsUpTo(history, length) > Math.max(session, worthwhileChars) ? length : 0
}

/** The places worth a marker, best first. */
function wantedSpots<Message, Tool>(marking: Marking<Message, Tool>, offset: number): Spot[] {
  const { request, blocks, noted, ttls } = marking
  const endOf = (length: number): Spot[] => {
    let index = noted.sources.findLastIndex(
      (source) => source < length && source <= (noted.uncached?.source ?? Infinity),
    )
    while (index >= 0 && !request.format.mark(noted.messages[index] as Message, "5m")) index--
    const position = offset + (noted.positions[index] ?? 0)
    return index < 0 ? [] : [{ area: "messages", index, position, ttl: ttls.session }]
  }
  const tier = (name: Tier): Spot[] => {
    const at = blocks.findIndex((block) => block.tier === name)
    const index = request.system.length + at
    return at < 0 ? [] : [{ area: "system", index, position: request.tools.length + index + 1, ttl: ttls[name] }]
  }
  const { reuse, readLength } = marking
  // The provider's own marker is at the very end, which is not always where the next request will part.
  const isCovered = request.automatic && !noted.uncached && reuse.length >= marking.stableLength
  const end = isCovered ? [] : endOf(reuse.length)
  const earlier = reuse.fallback && reuse.fallback >= readLength ? reuse.fallback : marking.trimmedLength
  const fallback = earlier > 0 ? endOf(earlier) : []
  const last = end[0]?.position ?? offset + (noted.positions.at(-1) ?? 0)
  const nearest = earlier >= readLength ? (fallback[0]?.position ?? last) : last
  const outOfReach = endOf(readLength).filter(({ position }) => nearest - position >= (request.reach ?? lookback))
  const session = marking.isSessionBlockReused ? tier("session") : []
  return [
    ...end,
    ...outOfReach,
    ...fallback,
    ...tier("group"),
    ...tier("global"),
    ...endOf(beforeLastReply(marking)),
    ...session,
  ]
}

/** Plans the markers of the final request, the app's own included, and puts them in place. */
export function markRequest<Message, Tool>(
  marking: Marking<Message, Tool>,
): { readonly planned: Omit<PlannedRequest<Message, Tool>, "cacheKeys">; readonly markers: Marker[] } {
  const { request, noted } = marking
  const { format } = request
  const system = [...request.system, ...marking.blocks].map(({ text }) => ({ text, ttl: undefined as Ttl | undefined }))
  const offset = request.tools.length + system.length
  const own = ownSpots(marking, offset)
  const wanted = request.slots > 0 ? wantedSpots(marking, offset) : []
  planMarkers(own, wanted, request.slots || own.length)

  const { messages } = noted
  const inMessages = new Map<number, Array<Ttl | undefined>>()
  for (const { area, index, ttl } of own) {
    if (area === "messages") inMessages.set(index, [...(inMessages.get(index) ?? []), ttl])
  }
  for (const [index, ttls] of inMessages) messages[index] = format.remark(messages[index] as Message, ttls)
  for (const { area, index, ttl } of wanted) {
    if (ttl && area === "messages") messages[index] = format.mark(messages[index] as Message, ttl) as Message
  }
  if (noted.uncached) {
    const { source, notes } = noted.uncached
    let at = noted.sources.lastIndexOf(source)
    for (const note of notes) {
      const replacement = withNote(format, messages[at] as Message, note)
      messages.splice(at, 1, ...replacement)
      at += replacement.length - 1
    }
  }
  const markers: Marker[] = []
  for (const { area, index, position, ttl } of [...own, ...wanted].sort((a, b) => a.position - b.position)) {
    if (!ttl) continue
    if (area === "system") (system[index] as { ttl: Ttl }).ttl = ttl
    if (area === "system" || area === "tools") markers.push({ area, index, position, ttl })
    else markers.push({ area: "messages", index: noted.sources[index] ?? 0, position, ttl })
  }
  const onTools = own.find(({ area }) => area === "tools")
  const tools = onTools
    ? request.tools.map((tool, index) => format.markTool(tool, index === onTools.index ? onTools.ttl : undefined))
    : request.tools
  const deferredTools = request.deferredTools.map((tool) => format.markTool(tool, undefined))
  const automatic = own.find(({ area }) => area === "automatic")?.ttl
  return { planned: { tools, deferredTools, system, messages, automatic }, markers }
}
