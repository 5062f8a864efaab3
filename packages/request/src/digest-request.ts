import { InvalidInputError, messageOf } from "@warmline/errors"
import { type DigestedItem, HistoryDigester, type ToNeutral } from "./digests.ts"
import type { MessageFormat } from "./message-format.ts"
import type { Marker, ParsedRequest } from "./parsed-request.ts"

/** A request's lists, digested. Each runs in step with the list of the same name in the request. */
export interface RequestDigests {
  readonly tools: readonly DigestedItem[]
  readonly deferredTools: readonly DigestedItem[]
  readonly system: readonly DigestedItem[]
  readonly messages: readonly DigestedItem[]
}

const neutralSystemText: ToNeutral<string> = (text) => ({ role: "system", content: text, positions: 1 })

/** Digests requests. It keeps copies of the latest ones, up to `maxBytes`, so that only what is new is hashed. */
export class RequestDigester {
  readonly #lists: HistoryDigester

  constructor(maxBytes: number) {
    this.#lists = new HistoryDigester(maxBytes)
  }

  /** `scope` names the session or conversation. Throws `InvalidInputError`. */
  digest<Message, Tool>(scope: string, request: ParsedRequest<Message, Tool>): RequestDigests {
    const { format, tools, deferredTools, system, messages } = request
    const lists = this.#lists
    try {
      return {
        // Sessions mostly have the same tools, so these are not kept by scope.
        tools: lists.read(` ${tools.length} tools`, format.name, format.neutralTool, tools),
        deferredTools: lists.read(` ${deferredTools.length} deferred`, format.name, format.neutralTool, deferredTools),
        system: lists.read(
          scope,
          "system",
          neutralSystemText,
          system.map(({ text }) => text),
        ),
        messages: lists.read(scope, format.name, format.neutralMessage, messages),
      }
    } catch (error) {
      throw new InvalidInputError({ message: `The request's messages or tools are malformed: ${messageOf(error)}` })
    }
  }

  /** Digests a list of tools that is sent in place of the app's. */
  digestSentTools<Message, Tool>(
    format: MessageFormat<Message, Tool>,
    tools: readonly Tool[],
  ): RequestDigests["tools"] {
    return this.#lists.read(` ${tools.length} sent tools`, format.name, format.neutralTool, tools)
  }

  /** The scopes that copies are held for. */
  keys(): Iterable<string> {
    return this.#lists.scopes()
  }

  forget(scope: string): void {
    this.#lists.forget(scope)
  }
}

function markersIn(area: Marker["area"], items: readonly DigestedItem[], offset: number): Marker[] {
  return items.flatMap(({ markers = [] }, index) =>
    markers.map(({ position, ttl }) => ({
      area,
      index,
      position: offset + (items[index - 1]?.positions ?? 0) + position,
      ttl,
    })),
  )
}

/** The markers that a request carries, in order. */
export function markersOf<Message, Tool>(request: ParsedRequest<Message, Tool>, digests: RequestDigests): Marker[] {
  const { tools, system, messages } = digests
  const markers = [
    ...markersIn("tools", tools, 0),
    ...request.system.flatMap(({ ttl }, index): Marker[] =>
      ttl ? [{ area: "system", index, position: tools.length + index + 1, ttl }] : [],
    ),
    ...markersIn("messages", messages, tools.length + system.length),
  ]
  const { automatic: ttl, markersOnly, format } = request
  if (!ttl || !markersOnly) return markers
  // A marker at the top level goes on the last message that can carry one.
  const index = request.messages.findLastIndex((message) => format.mark(message, ttl))
  const position = tools.length + system.length + (messages[index]?.positions ?? 0)
  return markers.at(-1)?.position === position ? markers : [...markers, { area: "messages", index, position, ttl }]
}
