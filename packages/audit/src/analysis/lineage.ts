import { digest } from "@warmline/layout"
import { slightDifference } from "../records/likeness.ts"
import { sharedFraction } from "../records/lines.ts"
import type { BlockRecord, MessageRecord, RequestRecord } from "../records/record.ts"
import { bounded, remember } from "./bounded.ts"
import { type Call, type Head, historyOf, isLive, type Link, parting, recent, sameSetup } from "./call.ts"
import { Recents } from "./recents.ts"

/** The call that another is to be compared with. */
export interface Predecessor {
  readonly call: Call
  /**
   * `extends`: the later history begins with the earlier. `alters`: it carries the conversation on, but changed
   * what was said. `restarts`: only the tools and the system prompt carry over.
   */
  readonly how: "extends" | "alters" | "restarts"
  /** The message of the later call that stands where the earlier one ended. */
  readonly anchor?: Link | undefined
}

const remembered = 30_000
/** How many messages back a predecessor is looked for. */
const reach = 256
/** How many system blocks of each call are compared, pair by pair, to tell whether one agent sent both. */
const comparedBlocks = 32

/** Whether two calls come from one agent, and not from a side call with a prompt of its own. */
function sameAgent(a: Call, b: Call): boolean {
  if (!a.head || !b.head || a.head.key === b.head.key) return true
  if (a.head.tools.length > 0 && a.head.toolsKey === b.head.toolsKey) return true
  const theirs = b.head.system.slice(0, comparedBlocks)
  if (a.head.system.length === 0 && theirs.length === 0) return true
  const names = new Set(theirs.flatMap(({ sections = [] }) => sections.map(({ name }) => name)))
  const shares = (block: BlockRecord): boolean =>
    block.sections?.some(({ name }) => names.has(name)) || theirs.some((other) => resembles(block, other))
  if (a.head.system.slice(0, comparedBlocks).some(shares)) return true
  // A prompt of one line leaves only its size to go by. A shared greeting is weak evidence, so it must be closer then.
  const likeSize = Math.min(a.head.chars, b.head.chars) / Math.max(a.head.chars, b.head.chars)
  return (
    a.model === b.model &&
    a.head.toolsKey === b.head.toolsKey &&
    likeSize > (b.session || a.tip?.index || b.tip?.index ? 0.6 : 0.98)
  )
}

function resembles(a: BlockRecord, b: BlockRecord): boolean {
  if (a.hash === b.hash || slightDifference(a.likeness, b.likeness)) return true
  return a.lines !== undefined && b.lines !== undefined && sharedFraction(a.lines, b.lines) > 0.3
}

/** The messages that a reply follows, latest first. Each was once the end of a request. */
function answered(links: readonly Link[]): Link[] {
  return links.filter((link, at) => link.role !== "assistant" && links[at - 1]?.role === "assistant")
}

/** The keys of a session and of those that it may be a fork of. */
function ancestry({ session, sessionKey }: Call): string[] {
  const parents = (session ?? []).slice(1).map((_, at, { length }) => JSON.stringify(session?.slice(0, length - at)))
  return [sessionKey, ...parents]
}

/** Remembers recent calls, and finds among them the one that a new call carries on from. */
export class Lineage {
  readonly #links = bounded<Link>(remembered * 4)
  readonly #heads = bounded<Head>(1000)
  readonly #byId = bounded<Call>(remembered / 3)
  /** Calls of which only the usage is known come a conversation at a time, and by the million. */
  readonly #usageOnly = new Recents<Call>(256)
  readonly #bySession = bounded<Call[]>(remembered / 3)
  readonly #byEnd = bounded<Call[]>(remembered)
  readonly #byMessage = bounded<Call[]>(remembered * 2)

  head({ tools, system }: RequestRecord): Head {
    const toolsKey = digest(tools.map(({ hash, order }) => hash + order).join())
    const key = digest(toolsKey + system.map(({ hash, sections }) => `${hash}${sections?.length}`).join())
    const chars = [...tools, ...system].reduce((sum, part) => sum + part.chars, 0)
    const head = this.#heads.get(key) ?? { key, toolsKey, tools, system, chars }
    this.#heads.set(key, head)
    return head
  }

  /** Joins a record's messages to those of earlier records, and gives the last. */
  tip({ after, messages }: RequestRecord): Link | undefined {
    const link = (before: Link | undefined, message: MessageRecord): Link => {
      const key = `${message.index} ${message.prefix}`
      const known = this.#links.get(key)
      if (known && (known.before || !before)) return known
      const made = { ...message, before }
      this.#links.set(key, made)
      return made
    }
    return messages.reduce(link, after && link(undefined, after))
  }

  add(call: Call): void {
    const byId = call.request ? this.#byId : this.#usageOnly
    if (call.id !== undefined) byId.set(call.id, call)
    remember(this.#bySession, call.sessionKey, call, call.tip ? 16 : 1)
    if (!call.tip) return
    // Many conversations open with the same words.
    remember(this.#byEnd, call.sessionKey + historyOf(call.tip), call, call.tip.index < 3 ? 64 : 4)
    for (const { own } of recent(call.tip, 2)) if (own) remember(this.#byMessage, call.sessionKey + own, call, 4)
  }

  /** The call whose response has this id, or else the latest of the session where that is safe to assume. */
  named(id: string | undefined, sessionKey: string, orLatest: boolean): Call | undefined {
    return (
      (id ? (this.#usageOnly.get(id) ?? this.#byId.get(id)) : undefined) ??
      (orLatest ? this.#bySession.get(sessionKey)?.[0] : undefined)
    )
  }

  predecessor(call: Call): Predecessor | undefined {
    const scopes = ancestry(call)
    const [extended] = this.#extended(call, scopes)
    const turns = answered(
      recent(call.tip, extended ? (call.tip?.index ?? 0) - (extended.anchor?.index ?? 0) + 1 : reach),
    )
    // A reply that no call on this path explains was given to a history that has since been changed.
    const unexplained = turns.length > (extended ? 1 : 0)
    return (unexplained && this.#altered(call, scopes, turns[0] as Link, extended)) || extended || this.#restarted(call)
  }

  /** Whether `call` went back to a setup that it had used shortly before, and read what that had cached. */
  returned(call: Call, from: Call): boolean {
    let left = 8
    for (const { call: earlier, anchor } of this.#extended(call, ancestry(call))) {
      if (left-- === 0 || earlier.cached < from.cached * 0.75) break
      const twin = sameSetup(earlier, call) && earlier.tip?.prefix === anchor?.prefix
      if (twin) return earlier.cached > 0 && isLive(earlier, call) && call.usage.read >= earlier.cached
    }
    return false
  }

  /** The calls of the same agent that ended on this call's path, the best first. */
  *#extended(call: Call, scopes: readonly string[]): Generator<Predecessor> {
    let left = reach
    for (let anchor = call.tip; anchor && left-- > 0; anchor = anchor.before) {
      const history = historyOf(anchor)
      const ended = scopes.flatMap((scope) => this.#byEnd.get(scope + history) ?? [])
      const alike = ended.filter((other) => sameSetup(other, call))
      // Without ids, words that other conversations have opened with and gone on from open one more.
      const greeting = !call.session && call.tip?.index === 0 && ended.some((other) => other.followed)
      if (greeting && alike.length === 0) return
      for (const other of alike.length > 0 ? alike : ended.filter((other) => sameAgent(other, call))) {
        yield { call: other, how: "extends", anchor }
      }
    }
  }

  /** Looks for a call whose last messages match those before `anchor`, wherever they stood. */
  #altered(
    call: Call,
    scopes: readonly string[],
    anchor: Link,
    floor: Predecessor | undefined,
  ): Predecessor | undefined {
    const ours = recent(anchor, 6)
    const candidates = scopes.flatMap((scope) => [
      ...ours.slice(0, 2).flatMap(({ own }) => this.#byMessage.get(scope + own) ?? []),
      ...(this.#bySession.get(scope) ?? []),
    ])
    let best: { call: Call; score: number } | undefined
    for (const other of new Set(candidates)) {
      if (!other.tip || other === floor?.call || other.purpose) continue
      const matches = recent(other.tip, 6).filter(({ own }, at) => own !== undefined && own === ours[at]?.own).length
      const sameLength = other.tip.index === anchor.index
      const open = sameLength && !other.followed
      const plausible = call.session
        ? matches > 0 || open
        : matches > 1 || (open && (matches > 0 || anchor.index === 0))
      if (!plausible || !sameAgent(other, call)) continue
      const shared = (parting(other.tip, anchor)?.[0].index ?? anchor.index) / (anchor.index + 1)
      const score = matches + (sameSetup(other, call) ? 1.5 : 0) + (other.followed ? 0 : 1) + shared
      if (score > (best?.score ?? -1)) best = { call: other, score }
    }
    return best && { call: best.call, how: "alters", anchor }
  }

  /** A new history has a predecessor only if something says that it replaces an old one, or was warmed for. */
  #restarted(call: Call): Predecessor | undefined {
    const compacted = recent(call.tip, 3).some((link) => link.compaction)
    const latest = this.#bySession.get(call.sessionKey)?.find((other) => sameAgent(other, call))
    if (!latest) return undefined
    const replaced = call.reset && call.reset.count !== latest.reset?.count
    const warmed = latest.purpose === "pre-warm" && (call.session || latest.head?.key === call.head?.key)
    return replaced || warmed || (compacted && call.session) ? { call: latest, how: "restarts" } : undefined
  }
}
