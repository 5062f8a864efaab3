import { setTimeout as sleep } from "node:timers/promises"
import { Chat } from "./chat.ts"
import type { Fleet, Member } from "./fleet.ts"
import { guest, type Id, judge, judgeNotice, judgeOffers, type Name, ownersOf } from "./model.ts"
import { type Exchange, hasUnexplainedBaseline, judgeRequest } from "./requests.ts"

/** What all users of one run have in common. */
export interface World {
  readonly fleet: Fleet
  /** The oldest edition of each tenant's policy that may still be served. */
  readonly policies: Map<string, number>
  count(what: string): void
  report(problem: string, evidence?: object): void
}

/** One user's chat, and what warmline has promised about it. Its steps run one at a time, on any worker. */
export class User {
  readonly #world: World
  readonly #pick: (below: number) => number
  readonly #id: Id
  readonly #owners: Record<Name, string>
  readonly #floors = { policy: 0, memory: 0 }
  /** The memory and notice last served, which must not change until an event or a fault gives it cause. */
  #pinned: { readonly edition: number; readonly notice: number; readonly weather: number } | undefined
  /** A write that failed may still land. */
  #unsure = false
  /** Older editions of the memory were cleared or erased, so no request may hold them. */
  #goneBelow = 0
  #speaker: Id
  #chat: Chat
  /** The chat's last request, unless warmline may have lost its record of it. */
  #last: { readonly exchange: Exchange; readonly weather: number } | undefined

  constructor(world: World, id: Id, pick: (below: number) => number) {
    this.#world = world
    this.#pick = pick
    this.#id = id
    this.#owners = ownersOf(id)
    this.#speaker = id
    this.#chat = new Chat(pick)
  }

  /** Perhaps an edit or an event, and then a turn. */
  async step(): Promise<void> {
    const roll = this.#pick(100)
    if (roll < 30) this.#edit("status")
    else if (roll < 40) this.#edit("memory")
    else if (roll < 46) await this.#reset("saved")
    else if (roll < 50) await this.#reset(roll % 2 ? "clear" : "compact")
    else if (roll < 52) await this.#invalidate()
    else if (roll < 53) await this.#erase()
    else if (roll < 54) await this.#evict()
    else if (roll < 60 && !this.#chat.openCall) this.#handOver()
    else if (roll >= 75) this.#edit("draft")
    if (!this.#chat.openCall && this.#id[0] === "tenant0") this.#edit("passage")
    await this.#turn(this.#pick(2) === 0)
  }

  #edit(name: Name): number {
    return this.#world.fleet.source.edit(name, this.#owners[name])
  }

  #worker(): Member {
    return this.#world.fleet.workers[this.#pick(4)] as Member
  }

  /** Says whether the event was acknowledged. Only an outage or a killed worker may stop that. */
  async #acknowledged(what: string, event: Promise<unknown>): Promise<boolean> {
    try {
      await event
      this.#world.count(what)
      return true
    } catch (error) {
      const { reason, message } = error as { reason?: string; message: string }
      if (reason !== "unavailable" && !isDeath(error)) this.#world.report(`${what} failed: ${message}`)
      this.#world.count("events refused")
      return false
    }
  }

  async #reset(event: string): Promise<void> {
    this.#pinned = undefined
    const racing = this.#turn(false)
    // Long enough, now and then, for the racing turn to have read the source.
    if (this.#pick(2)) await sleep(1)
    const [memory, policy] = [this.#edit("memory"), this.#edit("policy")]
    this.#pinned = undefined
    const { weather } = this.#world.fleet
    const done = await this.#acknowledged("session events", this.#worker().call.event(this.#id, event))
    if (done) Object.assign(this.#floors, event === "saved" ? { memory } : { memory, policy })
    await racing
    this.#pinned = undefined
    this.#unsure = !done
    // A rollback can lose a clear. Values are then computed again, but the text that they supersede may stay.
    if (done && event === "clear" && this.#calmSince(weather)) this.#goneBelow = memory
    if (!done) this.#last = undefined
    // Some apps go on with the same history after a clear.
    if (event === "compact" || (event === "clear" && this.#pick(2))) this.#startChat()
  }

  async #invalidate(): Promise<void> {
    const [tenant] = this.#id
    const { policies } = this.#world
    const edition = this.#edit("policy")
    if (await this.#acknowledged("invalidations", this.#worker().call.invalidate(tenant))) {
      policies.set(tenant, Math.max(edition, policies.get(tenant) ?? 0))
    }
  }

  /** A new session may adopt its tenant's shared policy, whatever the old one was promised. */
  #forget(): void {
    this.#floors.policy = 0
    this.#last = undefined
    this.#pinned = undefined
  }

  get #key(): string {
    return `warmline:soak/s/${this.#id.join("/")}/`
  }

  async #erase(): Promise<void> {
    const { fleet, report } = this.#world
    const { weather } = fleet
    const edition = this.#edit("memory")
    this.#forget()
    this.#unsure = !(await this.#acknowledged("erasures", this.#worker().call.erase(this.#id)))
    if (this.#unsure) return
    this.#floors.memory = edition
    if (this.#calmSince(weather)) this.#goneBelow = edition
    if (this.#pick(2)) this.#startChat()
    const left = await fleet.server.admin.exists(this.#key).catch(() => 0)
    if (left && this.#calmSince(weather)) report(`${this.#id}: still stored after an erase`)
  }

  /** The conversation goes on, though its checkpoints are gone. */
  async #evict(): Promise<void> {
    this.#forget()
    await this.#world.fleet.server.admin.del(this.#key).catch(() => 0)
    this.#world.count("sessions evicted")
  }

  #calmSince(weather: number): boolean {
    return weather % 2 === 0 && weather === this.#world.fleet.weather
  }

  #handOver(): void {
    const [tenant, user, chat] = this.#id
    this.#speaker = this.#speaker === this.#id ? [tenant, user + guest, chat] : this.#id
    this.#pinned = undefined
    this.#world.count("hand-overs")
  }

  #startChat(): void {
    this.#chat = new Chat(this.#pick)
    this.#last = undefined
  }

  async #converse({ call }: Member): Promise<{ told: string; degraded: boolean }> {
    const { fleet, count, report } = this.#world
    const [{ weather }, last] = [fleet, this.#last]
    const ask = this.#chat.next()
    this.#last = undefined
    const { content, degraded, ...answer } = await call.converse(this.#id, this.#speaker, ask, this.#chat.reply())
    const exchange = { ...ask, ...answer }
    let previous = last && !degraded && this.#calmSince(last.weather) ? last.exchange : undefined
    if (previous && fleet.mayLackTexts && hasUnexplainedBaseline(exchange, previous)) {
      count("new baselines just after shared texts were evicted")
      previous = undefined
    }
    for (const problem of judgeRequest(exchange, previous))
      report(`${this.#id}: ${problem}`, { exchange, previous, weather })
    if (!degraded && !this.#unsure) this.#last = { exchange, weather }
    this.#chat.answered(ask, content)
    if (this.#chat.isOver) this.#startChat()

    count("whole requests")
    if (previous) count("whole requests compared with the one before")
    if (previous && previous.params.tools.length !== ask.params.tools.length) count("tool changes")
    if (answer.receipt.rewriteCause) count(`cache broken for: ${answer.receipt.rewriteCause}`)
    for (const { as } of answer.receipt.deliveries) count(`changes sent as: ${as}`)
    return { told: JSON.stringify([answer.call.request.system, answer.call.request.messages]), degraded }
  }

  async #turn(wholeRequest: boolean): Promise<void> {
    const { fleet, policies, count, report } = this.#world
    const worker = this.#worker()
    const [{ weather }, pinned] = [fleet, this.#pinned]
    const floors = {
      release: worker.version,
      notice: 0,
      policy: Math.max(this.#floors.policy, policies.get(this.#id[0]) ?? 0),
      memory: this.#floors.memory,
      status: fleet.source.edition("status", this.#owners.status),
      draft: fleet.source.edition("draft", this.#owners.draft),
      // A prompt alone has no place for a section that goes in user text.
      ...(wholeRequest && { passage: fleet.source.edition("passage", this.#owners.passage) }),
    }
    const goneBelow = this.#goneBelow
    try {
      const { told, degraded } = await (wholeRequest
        ? this.#converse(worker)
        : worker.call.resolve(this.#id, this.#speaker))
      const { editions, problems } = judge(told, this.#speaker, floors, goneBelow)
      const steady = pinned && !degraded && this.#calmSince(pinned.weather) ? pinned : undefined
      const stoppedFor = (release: number): number => fleet.stoppedFor(release)
      const notice = fleet.mayLackTexts ? undefined : steady?.notice
      problems.push(...judgeNotice(editions.notice, notice, stoppedFor), ...judgeOffers(told, stoppedFor))
      if (steady && editions.memory !== steady.edition) {
        problems.push(`flap: memory went from edition ${steady.edition} to ${editions.memory} with no event`)
      }
      for (const problem of problems) report(`${this.#id}: ${problem}`, { told, degraded, weather })
      this.#pinned =
        degraded || this.#unsure ? undefined : { edition: editions.memory, notice: editions.notice, weather }
      count("turns")
      if (degraded) count("degraded turns")
      // Turns fail fast in an outage, and would otherwise use up the run.
      if (degraded) await sleep(20)
    } catch (error) {
      if (isDeath(error)) count("turns lost with their worker")
      else report(`${this.#id}: refused or failed: ${(error as Error).message}`)
    }
  }
}

function isDeath(error: unknown): boolean {
  const { message, code } = error as NodeJS.ErrnoException
  return message === "The other process has gone." || code === "ERR_IPC_CHANNEL_CLOSED" || code === "EPIPE"
}
