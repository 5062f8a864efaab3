import { digest } from "@warmline/layout"
import { slightDifference } from "../records/fuzzy-hashes.ts"
import { sharedFraction } from "../records/line-hashes.ts"
import type { BlockRecord, MessageRecord, RequestRecord } from "../records/record.ts"
import {
  type AuditedCall,
  firstDifferentMessages,
  type HistoryMessage,
  isLive,
  looseHistoryKey,
  messagesBackFrom,
  sameSetup,
  type ToolsAndSystem,
} from "./audited-call.ts"
import { boundedMap, pushRecent } from "./bounded.ts"
import { Recents } from "./recents.ts"

/** The call that another is to be compared with. */
export interface Predecessor {
  readonly call: AuditedCall
  /**
   * `extends`: the later history begins with the earlier. `alters`: it carries the conversation on, but changed
   * what was said. `restarts`: only the tools and the system prompt carry over.
   */
  readonly how: "extends" | "alters" | "restarts"
  /** The message of the later call that stands where the earlier one ended. */
  readonly joinsAt?: HistoryMessage | undefined
}

const rememberedCalls = 30_000
const recentUsageOnly = 256
/** How many messages back a predecessor is looked for. */
const searchDepth = 256
/** How many system blocks of each call are compared, pair by pair, to tell whether one agent sent both. */
const comparedBlocks = 32

/** Whether two calls come from one agent, and not from a side call with a prompt of its own. */
function sameAgent(a: AuditedCall, b: AuditedCall): boolean {
  if (!a.toolsAndSystem || !b.toolsAndSystem || a.toolsAndSystem.key === b.toolsAndSystem.key) return true
  if (a.toolsAndSystem.tools.length > 0 && a.toolsAndSystem.toolsKey === b.toolsAndSystem.toolsKey) return true
  const theirs = b.toolsAndSystem.system.slice(0, comparedBlocks)
  if (a.toolsAndSystem.system.length === 0 && theirs.length === 0) return true
  const names = new Set(theirs.flatMap(({ sections = [] }) => sections.map(({ name }) => name)))
  const shares = (block: BlockRecord): boolean =>
    block.sections?.some(({ name }) => names.has(name)) || theirs.some((other) => resembles(block, other))
  if (a.toolsAndSystem.system.slice(0, comparedBlocks).some(shares)) return true
  // A prompt of one line leaves only its size to go by. A shared greeting is weak evidence, so it must be closer then.
  const likeSize =
    Math.min(a.toolsAndSystem.chars, b.toolsAndSystem.chars) / Math.max(a.toolsAndSystem.chars, b.toolsAndSystem.chars)
  return (
    a.model === b.model &&
    a.toolsAndSystem.toolsKey === b.toolsAndSystem.toolsKey &&
    likeSize > (b.session || a.lastMessage?.index || b.lastMessage?.index ? 0.6 : 0.98)
  )
}

function resembles(a: BlockRecord, b: BlockRecord): boolean {
  if (a.hash === b.hash || slightDifference(a.likeness, b.likeness)) return true
  return a.lines !== undefined && b.lines !== undefined && sharedFraction(a.lines, b.lines) > 0.3
}

/** The messages that a reply follows, latest first. Each was once the end of a request. */
function answered(messages: readonly HistoryMessage[]): HistoryMessage[] {
  return messages.filter((message, at) => message.role !== "assistant" && messages[at - 1]?.role === "assistant")
}

/** The keys of a session and of those that it may be a fork of. */
function sessionAndParents({ session, sessionKey }: AuditedCall): string[] {
  const parents = (session ?? []).slice(1).map((_, at, { length }) => JSON.stringify(session?.slice(0, length - at)))
  return [sessionKey, ...parents]
}

/** Remembers recent calls, and finds among them the one that a new call carries on from. */
export class Predecessors {
  readonly #messages = boundedMap<HistoryMessage>(rememberedCalls * 4)
  readonly #toolsAndSystems = boundedMap<ToolsAndSystem>(1000)
  readonly #byId = boundedMap<AuditedCall>(rememberedCalls / 3)
  /** Transcripts hold only usage. They can have millions of calls, but list one conversation at a time. */
  #usageOnly = new Recents<AuditedCall>(recentUsageOnly)
  readonly #bySession = boundedMap<AuditedCall[]>(rememberedCalls / 3)
  readonly #byEnd = boundedMap<AuditedCall[]>(rememberedCalls)
  readonly #byMessage = boundedMap<AuditedCall[]>(rememberedCalls * 2)

  toolsAndSystem({ tools, system }: RequestRecord): ToolsAndSystem {
    const toolsKey = digest(tools.map(({ hash, order }) => hash + order).join())
    const key = digest(toolsKey + system.map(({ hash, sections }) => `${hash}${sections?.length}`).join())
    const chars = [...tools, ...system].reduce((sum, part) => sum + part.chars, 0)
    const toolsAndSystem = this.#toolsAndSystems.get(key) ?? { key, toolsKey, tools, system, chars }
    this.#toolsAndSystems.set(key, toolsAndSystem)
    return toolsAndSystem
  }

  /** Joins a record's messages to those of earlier records, and gives the last. */
  lastMessage({ after, messages }: RequestRecord): HistoryMessage | undefined {
    const append = (before: HistoryMessage | undefined, message: MessageRecord): HistoryMessage => {
      const key = `${message.index} ${message.prefix}`
      const known = this.#messages.get(key)
      if (known && (known.before || !before)) return known
      const made = { ...message, before }
      this.#messages.set(key, made)
      return made
    }
    return messages.reduce(append, after && append(undefined, after))
  }

  clear(): void {
    for (const map of [
      this.#messages,
      this.#toolsAndSystems,
      this.#byId,
      this.#bySession,
      this.#byEnd,
      this.#byMessage,
    ])
      map.clear()
    this.#usageOnly = new Recents(recentUsageOnly)
  }

  add(call: AuditedCall): void {
    const byId = call.request ? this.#byId : this.#usageOnly
    if (call.id !== undefined) byId.set(call.id, call)
    pushRecent(this.#bySession, call.sessionKey, call, call.lastMessage ? 16 : 1)
    if (!call.lastMessage) return
    // Many conversations open with the same words.
    pushRecent(
      this.#byEnd,
      call.sessionKey + looseHistoryKey(call.lastMessage),
      call,
      call.lastMessage.index < 3 ? 64 : 4,
    )
    for (const { own } of messagesBackFrom(call.lastMessage, 2))
      if (own) pushRecent(this.#byMessage, call.sessionKey + own, call, 4)
  }

  /** The call whose response has this id, or else the latest of the session where that is safe to assume. */
  named(id: string | undefined, sessionKey: string, orLatest: boolean): AuditedCall | undefined {
    return (
      (id ? (this.#usageOnly.get(id) ?? this.#byId.get(id)) : undefined) ??
      (orLatest ? this.#bySession.get(sessionKey)?.[0] : undefined)
    )
  }

  predecessor(call: AuditedCall): Predecessor | undefined {
    const sessionKeys = sessionAndParents(call)
    const [extended] = this.#extended(call, sessionKeys)
    const turns = answered(
      messagesBackFrom(
        call.lastMessage,
        extended ? (call.lastMessage?.index ?? 0) - (extended.joinsAt?.index ?? 0) + 1 : searchDepth,
      ),
    )
    // If the history holds a reply that no known call asked for, the messages before that reply have been changed.
    const unexplained = turns.length > (extended ? 1 : 0)
    return (
      (unexplained && this.#altered(call, sessionKeys, turns[0] as HistoryMessage, extended)) ||
      extended ||
      this.#restarted(call)
    )
  }

  /** Whether `call` went back to a setup that it had used shortly before, and read what that had cached. */
  returned(call: AuditedCall, from: AuditedCall): boolean {
    let left = 8
    for (const { call: earlier, joinsAt } of this.#extended(call, sessionAndParents(call))) {
      if (left-- === 0 || earlier.cachedTokens < from.cachedTokens * 0.75) break
      const twin = sameSetup(earlier, call) && earlier.lastMessage?.prefix === joinsAt?.prefix
      if (twin) return earlier.cachedTokens > 0 && isLive(earlier, call) && call.usage.read >= earlier.cachedTokens
    }
    return false
  }

  /** The same agent's calls whose whole history this call begins with, the best match first. */
  *#extended(call: AuditedCall, sessionKeys: readonly string[]): Generator<Predecessor> {
    let left = searchDepth
    for (let joinsAt = call.lastMessage; joinsAt && left-- > 0; joinsAt = joinsAt.before) {
      const history = looseHistoryKey(joinsAt)
      const ended = sessionKeys.flatMap((sessionKey) => this.#byEnd.get(sessionKey + history) ?? [])
      const alike = ended.filter((other) => sameSetup(other, call))
      // Without session ids, a first message that another conversation has already moved on from starts a new one.
      const greeting = !call.session && call.lastMessage?.index === 0 && ended.some((other) => other.isReplyKept)
      if (greeting && alike.length === 0) return
      for (const other of alike.length > 0 ? alike : ended.filter((other) => sameAgent(other, call))) {
        yield { call: other, how: "extends", joinsAt }
      }
    }
  }

  /** Looks for a call whose last messages match those before `joinsAt`, wherever they stood. */
  #altered(
    call: AuditedCall,
    sessionKeys: readonly string[],
    joinsAt: HistoryMessage,
    floor: Predecessor | undefined,
  ): Predecessor | undefined {
    const ours = messagesBackFrom(joinsAt, 6)
    const candidates = sessionKeys.flatMap((sessionKey) => [
      ...ours.slice(0, 2).flatMap(({ own }) => this.#byMessage.get(sessionKey + own) ?? []),
      ...(this.#bySession.get(sessionKey) ?? []),
    ])
    let best: { call: AuditedCall; score: number } | undefined
    for (const other of new Set(candidates)) {
      if (!other.lastMessage || other === floor?.call || other.purpose) continue
      const matches = messagesBackFrom(other.lastMessage, 6).filter(
        ({ own }, at) => own !== undefined && own === ours[at]?.own,
      ).length
      const sameLength = other.lastMessage.index === joinsAt.index
      const open = sameLength && !other.isReplyKept
      const plausible = call.session
        ? matches > 0 || open
        : matches > 1 || (open && (matches > 0 || joinsAt.index === 0))
      if (!plausible || !sameAgent(other, call)) continue
      const shared =
        (firstDifferentMessages(other.lastMessage, joinsAt)?.[0].index ?? joinsAt.index) / (joinsAt.index + 1)
      const score = matches + (sameSetup(other, call) ? 1.5 : 0) + (other.isReplyKept ? 0 : 1) + shared
      if (score > (best?.score ?? -1)) best = { call: other, score }
    }
    return best && { call: best.call, how: "alters", joinsAt }
  }

  /** A new history has a predecessor only if something says that it replaces an old one, or was warmed for. */
  #restarted(call: AuditedCall): Predecessor | undefined {
    const compacted = messagesBackFrom(call.lastMessage, 3).some((message) => message.compaction)
    const latest = this.#bySession.get(call.sessionKey)?.find((other) => sameAgent(other, call))
    if (!latest) return undefined
    const replaced = call.reset && call.reset.count !== latest.reset?.count
    const warmed =
      latest.purpose === "pre-warm" && (call.session || latest.toolsAndSystem?.key === call.toolsAndSystem?.key)
    return replaced || warmed || (compacted && call.session) ? { call: latest, how: "restarts" } : undefined
  }
}
