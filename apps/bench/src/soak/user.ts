import { setTimeout as sleep } from "node:timers/promises"
import { Conversation } from "./conversation.ts"
import type { Member } from "./fleet.ts"
import {
  archive,
  type Editions,
  guest,
  type Id,
  judge,
  judgeFlap,
  judgeLedger,
  judgeMemory,
  judgeReleases,
  type Name,
  ownersOf,
  type Promises,
  searcher,
  volatile,
} from "./model.ts"
import type { World } from "./world.ts"

/** The tenant whose volatile sections are slow to compute. A call can be drafted early only if they are not. */
const slowTenant = "tenant1"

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
  /** The ticket's edition, unless the event that told of it was not acknowledged. */
  #ticket: number | undefined = 0
  #conversation: Conversation

  constructor(world: World, id: Id, pick: (below: number) => number) {
    this.#world = world
    this.#pick = pick
    this.#id = id
    this.#owners = ownersOf(id)
    this.#speaker = id
    this.#conversation = new Conversation(world, id, pick)
  }

  /** Perhaps an edit or an event, and then a turn. */
  async step(): Promise<void> {
    const [tenant] = this.#id
    const { chat } = this.#conversation
    const roll = this.#pick(100)
    // The archive's session is never erased or evicted, so that its ledger fills up.
    if (tenant === archive && (roll === 52 || roll === 53)) await this.#weighLedger()
    else if (roll < 30) this.#edit("status")
    else if (roll < 40) this.#edit("memory")
    else if (roll < 46) await this.#reset("saved")
    else if (roll < 50) await this.#reset(roll % 2 ? "clear" : "compact")
    else if (roll < 52) await this.#invalidate()
    else if (roll < 53) await this.#erase()
    else if (roll < 54) await this.#evict()
    else if (roll < 60 && !chat.openCall) this.#handOver()
    else if (roll === 60) this.#edit("secret")
    else if (roll === 61) await this.#toggleTicket()
    else if (roll > 61 && roll < 67 && chat.edit()) this.#world.count("histories edited")
    else if (roll >= 75) this.#edit("draft")
    if (!this.#conversation.chat.openCall && (tenant === searcher || tenant === archive)) this.#edit("passage")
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
    if (done && event === "clear" && this.#world.fleet.isCalmSince(weather)) this.#goneBelow = memory
    if (!done) this.#conversation.forget()
    // Some apps go on with the same history after a clear.
    if (event === "compact" || (event === "clear" && this.#pick(2))) this.#startChat()
  }

  async #toggleTicket(): Promise<void> {
    const edition = this.#edit("ticket")
    const done = await this.#acknowledged("session events", this.#worker().call.event(this.#id, "ticket"))
    this.#ticket = done ? edition : undefined
  }

  async #weighLedger(): Promise<void> {
    const { count, report } = this.#world
    const chars = await this.#worker()
      .call.ledgerChars(this.#id)
      .catch(() => undefined)
    if (chars === undefined) return
    count("ledgers weighed")
    for (const problem of judgeLedger(chars)) report(`${this.#id}: ${problem}`)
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
    this.#conversation.forget()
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
    if (fleet.isCalmSince(weather)) this.#goneBelow = edition
    if (this.#pick(2)) this.#startChat()
    const left = await fleet.server.admin.exists(this.#key).catch(() => 0)
    if (left && fleet.isCalmSince(weather)) report(`${this.#id}: still stored after an erase`)
  }

  /** The conversation goes on, though its checkpoints are gone. */
  async #evict(): Promise<void> {
    this.#forget()
    await this.#world.fleet.server.admin.del(this.#key).catch(() => 0)
    this.#world.count("sessions evicted")
  }

  #handOver(): void {
    const [tenant, user, chat] = this.#id
    this.#speaker = this.#speaker === this.#id ? [tenant, user + guest, chat] : this.#id
    this.#pinned = undefined
    this.#world.count("hand-overs")
  }

  #startChat(): void {
    this.#conversation = new Conversation(this.#world, this.#id, this.#pick)
  }

  #promises({ version }: Member, current: Partial<Editions>, wholeRequest: boolean): Promises {
    const { passage, ...others } = current
    const ticket = this.#ticket
    const isOpen = ticket !== undefined && ticket % 2 === 0
    return {
      speaker: this.#speaker,
      floors: {
        ...{ release: version, notice: 0, memory: this.#floors.memory, ...others },
        policy: Math.max(this.#floors.policy, this.#world.policies.get(this.#id[0]) ?? 0),
        ...(isOpen && { ticket }),
        // A prompt alone has no place for a section that goes in user text.
        ...(wholeRequest && { passage }),
      },
      goneBelow: { memory: this.#goneBelow, secret: current.secret ?? 0, ticket: isOpen ? 0 : (ticket ?? 0) },
    }
  }

  async #turn(wholeRequest: boolean): Promise<void> {
    const { count, report } = this.#world
    try {
      const degraded = await this.#judgedTurn(wholeRequest)
      count("turns")
      if (degraded) count("degraded turns")
      // Turns fail fast in an outage, and would otherwise use up the run.
      if (degraded) await sleep(20)
    } catch (error) {
      if (wholeRequest) this.#conversation.forget()
      if (isDeath(error)) count("turns lost with their worker")
      else report(`${this.#id}: refused or failed: ${(error as Error).message}`)
    }
  }

  /** Says whether the turn was degraded. */
  async #judgedTurn(wholeRequest: boolean): Promise<boolean> {
    const { fleet, report } = this.#world
    const [worker, conversation, pinned, { weather }] = [this.#worker(), this.#conversation, this.#pinned, fleet]
    // Only a worker of the release that wrote a notice has its text for certain.
    const cannotKeepNotice =
      pinned && pinned.notice !== worker.version && (await fleet.lacks(`[[notice all ${pinned.notice}]]`))
    const current = Object.fromEntries(volatile.map((name) => [name, fleet.source.edition(name, this.#owners[name])]))
    const promises = this.#promises(worker, current, wholeRequest)
    const { now } = fleet
    const situation = {
      id: this.#id,
      speaker: this.#speaker,
      now,
      editions: this.#id[0] === slowTenant ? undefined : current,
    }
    const answered = wholeRequest ? await conversation.send(worker, situation) : undefined
    const { told, degraded } = answered ? { ...answered, ...answered.exchange } : await worker.call.resolve(situation)
    fleet.noteAnswer(worker, now)

    const { editions, problems } = judge(told, promises)
    problems.push(...judgeMemory(told, promises.speaker, editions.memory))
    problems.push(...judgeReleases(told, editions.notice, (release) => fleet.stoppedFor(release, now)))
    if (pinned && !degraded && fleet.isCalmSince(pinned.weather)) {
      if (editions.memory !== pinned.edition) {
        problems.push(`flap: memory went from edition ${pinned.edition} to ${editions.memory} with no event`)
      }
      if (!cannotKeepNotice) {
        problems.push(...judgeFlap(editions.notice, pinned.notice, (release) => fleet.silentFor(release)))
      }
    }
    for (const problem of problems) report(`${this.#id}: ${problem}`, { told, degraded, weather })
    this.#pinned = degraded || this.#unsure ? undefined : { edition: editions.memory, notice: editions.notice, weather }
    if (answered) conversation.judge(answered, editions, promises)
    if (this.#unsure) conversation.forget()
    if (answered && conversation.chat.isOver) this.#startChat()
    return degraded
  }
}

function isDeath(error: unknown): boolean {
  const { message, code } = error as NodeJS.ErrnoException
  return message === "The other process has gone." || code === "ERR_IPC_CHANNEL_CLOSED" || code === "EPIPE"
}
