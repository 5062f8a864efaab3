import { HistoryReader, type Seen } from "@warmline/audit/history"
import { systemShape } from "@warmline/audit/outlining"
import { allText } from "@warmline/audit/snapshot"
import { reached } from "@warmline/core/ending"
import type { Engine } from "@warmline/core/engine"
import { InvalidInputError } from "@warmline/core/errors"
import { isBaseline } from "@warmline/core/ledger/wording"
import { messageOf } from "@warmline/core/validate"
import { noteSuffixesIn } from "@warmline/layout/tags"
import { Baselines } from "./baseline.ts"
import type { Reading } from "./format.ts"
import { Pauses } from "./pauses.ts"

/** A request's three lists, digested. */
export interface Digests {
  readonly tools: readonly Seen[]
  readonly system: readonly Seen[]
  readonly messages: readonly Seen[]
  /** The suffixes of the note tags that the request names outside its messages. */
  readonly noteSuffixes: readonly string[]
}

export interface KeptAlive {
  readonly prefix: string
  readonly chars: number
  /** When its entry was last written or renewed, and when this worker last sent anything in its session. */
  renewed: number
  latest: number
  stop(): void
}

/** What one registry's adapters remember in this process. */
export class Traffic {
  readonly pauses = new Pauses()
  readonly baselines = new Baselines()
  /** The conversation being kept alive in each session. */
  readonly alive = new Map<string, KeptAlive>()
  readonly #tools = new HistoryReader()
  readonly #system = new HistoryReader()
  readonly #messages = new Map<string, HistoryReader>()

  constructor(engine: Engine) {
    engine.onEnding.add((ending) => {
      for (const key of reached(ending, this.alive)) this.alive.get(key)?.stop()
      if (!ending.deleted) return
      for (const reader of [this.#system, ...this.#messages.values()]) {
        for (const key of reached(ending, reader)) reader.forget(key)
      }
    })
  }

  /** Throws `InvalidInputError`. */
  read<Message, Tool>(session: string, reading: Reading<Message, Tool>): Digests {
    const { format, system, messages, settings } = reading
    if (system.some(({ text }) => isBaseline(text))) {
      const message =
        "The request has warmline's sections already. Use one adapter for a request, and give it your own " +
        "parameters, not those that it returned."
      throw new InvalidInputError({ message })
    }
    const reader = this.#messages.get(format.name) ?? new HistoryReader()
    this.#messages.set(format.name, reader)
    try {
      // Sessions mostly have the same tools, so these are not kept by session.
      const [tools = [], deferred = []] = [reading.tools, reading.deferredTools].map((list, index) =>
        this.#tools.read(`${format.name} ${index} ${list.length}`, format.toolShape, list),
      )
      const texts = system.map(({ text }) => text)
      const own = this.#system.read(session, systemShape, texts)
      const named = [...tools, ...deferred, ...own].flatMap(({ noteSuffixes = [] }) => noteSuffixes)
      const noteSuffixes = named.concat(noteSuffixesIn(allText(Object.values(settings))))
      return { tools, system: own, messages: reader.read(session, format.messageShape, messages), noteSuffixes }
    } catch (error) {
      throw new InvalidInputError({ message: `The request's messages or tools are malformed: ${messageOf(error)}` })
    }
  }
}

const all = new WeakMap<Engine, Traffic>()

export function trafficOf(engine: Engine): Traffic {
  const traffic = all.get(engine) ?? new Traffic(engine)
  all.set(engine, traffic)
  return traffic
}
