import type { SimulatedMessage } from "warmline/testing"
import { Chat } from "./chat.ts"
import { type Exchange, study, systemTexts } from "./exchange.ts"
import { Expert, ways } from "./expert.ts"
import type { Member } from "./fleet.ts"
import {
  archive,
  type Editions,
  type Id,
  type Name,
  offersIn,
  ownersOf,
  type Promises,
  rules,
  searcher,
  textOf,
} from "./model.ts"
import { judgeRequest } from "./requests.ts"
import type { Situation } from "./worker.ts"
import type { World } from "./world.ts"

/** A request that has been answered, and is still to be judged. */
export interface Answered {
  readonly exchange: Exchange
  readonly degraded: boolean
  /** `Fleet.weather` when it began. */
  readonly weather: number
}

function liveChars(speaker: Id, editions: Editions): number {
  const owners = Object.entries(ownersOf(speaker)) as Array<[Name, string]>
  const sizes = owners.map(([name, owner]) =>
    owner === "all" ? 0 : (textOf(name, owner, editions[name])?.length ?? 0),
  )
  return sizes.reduce((sum, size) => sum + size, rules.length)
}

function goesOnFrom({ params: { messages } }: Exchange, earlier: Exchange): boolean {
  return earlier.params.messages.every((message, at) => message === messages[at])
}

/** The expert does nothing about a lost text, a quoted tag, or a section that a deploy has removed. */
function isExpertsConcern({ receipt: { rewriteCause }, told }: Exchange, last: Exchange | undefined): boolean {
  if (rewriteCause === "removed") return offersIn(last?.told ?? "").every((offer) => offersIn(told).includes(offer))
  return rewriteCause !== "lost" && rewriteCause !== "forged-tag"
}

/** One chat through the adapter, with the requests that the next one is held against. */
export class Conversation {
  readonly chat: Chat
  readonly #world: World
  readonly #id: Id
  readonly #experts = ways.map((way) => new Expert(way))
  /** The requests that this history has made since the cache was last broken, while warmline must know of them. */
  #known: Exchange[] = []
  #weather = -1
  #last: Exchange | undefined
  /** A fault had touched the last request, so this one may have to write what that did not. */
  #isRecovering = false

  constructor(world: World, id: Id, pick: (below: number) => number) {
    this.#world = world
    this.#id = id
    this.chat = new Chat(pick, id[0] !== archive)
  }

  /** After this, warmline may have no record of the requests so far. */
  forget(): void {
    this.#known = []
    this.#weather = -1
  }

  async send({ call }: Member, situation: Situation): Promise<Answered> {
    const { fleet } = this.#world
    const { weather } = fleet
    const ask = this.chat.next(this.#last?.noteTag)
    const sent = fleet.send(await call.prepare(situation, ask), this.chat.reply())
    const { degraded, ...receipt } = await call.settle(this.#id, sent.response)
    this.chat.answered(ask, (sent.response as SimulatedMessage).content)
    return { exchange: study({ ...ask, call: sent, receipt }), degraded, weather }
  }

  /** `editions` are those that the request has left the model with. */
  judge({ exchange, degraded, weather }: Answered, editions: Editions, promises: Promises): void {
    const { fleet, count, report } = this.#world
    const last = this.#last
    if (degraded || !fleet.isCalmSince(this.#weather)) this.forget()
    const isCalm = last ? this.#known.length > 0 : !degraded && fleet.isCalmSince(weather)
    const isAppended = last !== undefined && goesOnFrom(exchange, last)
    if (!isAppended) this.#known = this.#known.filter((earlier) => goesOnFrom(exchange, earlier))
    const earlier = this.#known.at(-1)
    const problems = judgeRequest(exchange, { earlier, isAppended, liveChars: liveChars(promises.speaker, editions) })
    const cause = exchange.receipt.rewriteCause
    if (earlier && cause === "lost" && !systemTexts(earlier).some((text) => fleet.hasEvicted(text))) {
      problems.push("unexplained break: the cause is a lost text, and none was evicted")
    }
    for (const problem of problems) report(`${this.#id}: ${problem}`, { exchange, earlier, last, weather })

    const counts = isCalm && !this.#isRecovering && isExpertsConcern(exchange, last)
    if (!exchange.trim) this.#bill(exchange, editions, promises, counts)
    this.#isRecovering = !isCalm
    if (cause) this.#known = []
    if (!degraded) this.#known.push(exchange)
    this.#weather = weather
    this.#last = exchange

    count("whole requests")
    if (earlier)
      count(isAppended ? "whole requests compared with the one before" : "edits compared with an earlier request")
    if (last && last.params.tools !== exchange.params.tools) count("tool changes")
    for (const { as } of exchange.receipt.deliveries) count(`changes sent as: ${as}`)
    if (cause) count(`cache broken for: ${cause}`)
  }

  /** The experts send every request, to keep their caches, but only those that no fault has touched are counted. */
  #bill(exchange: Exchange, editions: Editions, promises: Promises, counts: boolean): void {
    const { accounts, bills } = this.#world
    const byHand = this.#experts.flatMap(
      (expert, at) => accounts[at]?.(expert.write(exchange, editions, promises)) ?? [],
    )
    const [tenant] = this.#id
    const app = tenant === archive ? "large retrieval" : tenant === searcher ? "retrieval" : "chat"
    if (counts) bills.add(app, exchange.params.model, exchange.call.usage, byHand)
  }
}
