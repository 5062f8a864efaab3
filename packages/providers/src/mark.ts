import type { Seen } from "@warmline/audit/history"
import type { Marker } from "@warmline/audit/outline"
import type { Tier } from "@warmline/layout/part"
import { lookback, type Ttl } from "@warmline/models/cost"
import type { Reading, Wire } from "./format.ts"
import { type Placed, planMarkers } from "./markers.ts"
import type { Woven } from "./weave.ts"

interface Spot extends Placed {
  readonly area: Marker["area"] | "automatic"
  /** In the tools, the system blocks or the woven messages. */
  readonly index: number
}

export interface Marking<Message, Tool> {
  readonly reading: Reading<Message, Tool>
  readonly tools: readonly Seen[]
  readonly seen: readonly Seen[]
  readonly blocks: ReadonlyArray<{ readonly tier: Tier; readonly text: string }>
  readonly woven: Woven<Message>
  /** How many of the app's messages to cache, and how many the previous request had. */
  readonly length: number
  readonly previousLength: number
  /** The history is cached for as long as the session block. */
  readonly ttls: Readonly<Record<Tier, Ttl>>
}

function ownSpots<Message, Tool>({ reading, tools, seen, woven }: Marking<Message, Tool>, offset: number): Spot[] {
  const spots: Spot[] = []
  // Sorting moves tools, so a marker among them goes where it was meant to be: on the last.
  const onTools = tools.flatMap(({ markers = [] }) => markers.map(({ ttl }) => ttl))
  if (onTools.length > 0) {
    const ttl = onTools.includes("1h") ? "1h" : "5m"
    spots.push({ area: "tools", index: tools.length - 1, position: tools.length, ttl })
  }
  for (const [index, { ttl }] of reading.system.entries()) {
    if (ttl) spots.push({ area: "system", index, position: tools.length + index + 1, ttl })
  }
  const { sources, positions, messages } = woven
  for (let index = 0; index < sources.length; index++) {
    if (!seen[sources[index] as number]?.markers || sources[index - 1] === sources[index]) continue
    for (const { position, ttl, refused } of reading.format.messageShape(messages[index] as Message).markers ?? []) {
      spots.push({
        area: "messages",
        index,
        position: offset + (positions[index - 1] ?? 0) + position,
        ttl: refused ? undefined : ttl,
      })
    }
  }
  if (reading.automatic) {
    const position = offset + (positions.at(-1) ?? 0)
    spots.push({ area: "automatic", index: messages.length - 1, position, ttl: reading.automatic })
  }
  return spots
}

/** The places worth a marker, best first. */
function wantedSpots<Message, Tool>(marking: Marking<Message, Tool>, offset: number): Spot[] {
  const { reading, blocks, woven, ttls } = marking
  const endOf = (length: number): Spot[] => {
    let index = woven.sources.findLastIndex((source) => source < length)
    while (index >= 0 && !reading.format.mark(woven.messages[index] as Message, "5m")) index--
    const position = offset + (woven.positions[index] ?? 0)
    return index < 0 ? [] : [{ area: "messages", index, position, ttl: ttls.session }]
  }
  const tier = (name: Tier): Spot[] => {
    const at = blocks.findIndex((block) => block.tier === name)
    const index = reading.system.length + at
    return at < 0 ? [] : [{ area: "system", index, position: reading.tools.length + index + 1, ttl: ttls[name] }]
  }
  const end = reading.automatic ? [] : endOf(marking.length)
  const previous = endOf(marking.previousLength)
  const last = end[0]?.position ?? offset + (woven.positions.at(-1) ?? 0)
  const outOfReach = previous.filter(({ position }) => last - position >= (reading.reach ?? lookback))
  return [...end, ...outOfReach, ...tier("group"), ...tier("global"), ...tier("session")]
}

/** Plans the markers of the final request, the app's own included, and puts them in place. */
export function markRequest<Message, Tool>(
  marking: Marking<Message, Tool>,
): { readonly wire: Wire<Message, Tool>; readonly markers: Marker[] } {
  const { reading, woven } = marking
  const { format } = reading
  const system = [...reading.system, ...marking.blocks].map(({ text }) => ({ text, ttl: undefined as Ttl | undefined }))
  const offset = reading.tools.length + system.length
  const own = ownSpots(marking, offset)
  const wanted = reading.slots > 0 ? wantedSpots(marking, offset) : []
  planMarkers(own, wanted, reading.slots || own.length)

  const { messages } = woven
  const inMessages = new Map<number, Array<Ttl | undefined>>()
  for (const { area, index, ttl } of own) {
    if (area === "messages") inMessages.set(index, [...(inMessages.get(index) ?? []), ttl])
  }
  for (const [index, ttls] of inMessages) messages[index] = format.remark(messages[index] as Message, ttls)
  for (const { area, index, ttl } of wanted) {
    if (ttl && area === "messages") messages[index] = format.mark(messages[index] as Message, ttl) as Message
  }
  const markers: Marker[] = []
  for (const { area, index, position, ttl } of [...own, ...wanted].sort((a, b) => a.position - b.position)) {
    if (!ttl) continue
    if (area === "system") (system[index] as { ttl: Ttl }).ttl = ttl
    if (area === "system" || area === "tools") markers.push({ area, index, position, ttl })
    else markers.push({ area: "messages", index: woven.sources[index] ?? 0, position, ttl })
  }
  const onTools = own.find(({ area }) => area === "tools")
  const tools = onTools
    ? reading.tools.map((tool, index) => format.markTool(tool, index === onTools.index ? onTools.ttl : undefined))
    : reading.tools
  return { wire: { tools, system, messages, automatic: own.find(({ area }) => area === "automatic")?.ttl }, markers }
}
