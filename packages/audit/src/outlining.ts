import type { Ttl } from "@warmline/models/cost"
import type { HistoryReader, Seen, Shape } from "./history.ts"
import type { Marker, Outline } from "./outline.ts"

/** What is known of a call besides its body. */
export interface Circumstances {
  readonly time?: number | undefined
  readonly session?: readonly string[] | undefined
}

export interface SystemText {
  readonly text: string
  /** Set if the block carries a marker. */
  readonly ttl?: Ttl | undefined
}

interface Lists<Message, Tool> {
  /** Names the wire format. */
  readonly format: string
  readonly tools: readonly Tool[]
  readonly toolShape: Shape<Tool>
  readonly system: readonly SystemText[]
  readonly messages: readonly Message[]
  readonly messageShape: Shape<Message>
}

export const systemShape: Shape<string> = (text) => ({ role: "system", content: text, positions: 1 })

function markersOf(area: Marker["area"], seen: readonly Seen[], offset: number): Marker[] {
  return seen.flatMap(({ markers = [] }, index) =>
    markers.map(({ position, ttl }) => ({
      area,
      index,
      position: offset + (seen[index - 1]?.positions ?? 0) + position,
      ttl,
    })),
  )
}

/** The part of an outline that is read in the same way from every provider's request. */
export function outlineLists<Message, Tool>(
  reader: HistoryReader,
  lists: Lists<Message, Tool>,
  { time, session }: Circumstances,
): Pick<Outline<Message, Tool>, "time" | "session" | "tools" | "system" | "messages" | "markers"> {
  const scope = `${JSON.stringify(session ?? [])}${lists.format}`
  const tools = reader.read(`${scope} tools`, lists.toolShape, lists.tools)
  const system = reader.read(
    `${scope} system`,
    systemShape,
    lists.system.map(({ text }) => text),
  )
  const messages = reader.read(`${scope} messages`, lists.messageShape, lists.messages)
  return {
    time,
    session,
    tools: { items: lists.tools, shape: lists.toolShape, seen: tools },
    system: lists.system.map(({ text }, index) => ({ text, identity: system[index] })),
    messages: { items: lists.messages, shape: lists.messageShape, seen: messages },
    markers: [
      ...markersOf("tools", tools, 0),
      ...lists.system.flatMap(({ ttl }, index): Marker[] =>
        ttl ? [{ area: "system", index, position: tools.length + index + 1, ttl }] : [],
      ),
      ...markersOf("messages", messages, tools.length + system.length),
    ],
  }
}
