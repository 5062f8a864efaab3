import { inputTokens } from "@warmline/request"
import { slightDifference } from "../records/fuzzy-hashes.ts"
import {
  type AuditedCall,
  changedSetting,
  firstDifferentMessages,
  lastMarker,
  looseHistoryKey,
  messagesBackFrom,
} from "./audited-call.ts"
import type { Place, Reason } from "./findings.ts"
import type { Predecessor } from "./predecessors.ts"
import {
  firstChangedBaselineBlock,
  ownBlockChanges,
  sectionChanges,
  sectionsIn,
  toolsChange,
} from "./prompt-changes.ts"

/** Something that would have broken the cache by itself. */
export interface BreakingChange {
  readonly why: Reason
  /** How many characters of the request come before it. */
  readonly charsBefore: number
}

function historyChange(
  { call: earlier, joinsAt }: Predecessor,
  call: AuditedCall,
  newBaseline: boolean,
): Reason | undefined {
  const pair = firstDifferentMessages(earlier.lastMessage, joinsAt)
  if (!pair) {
    if (call.thinkingFrom <= earlier.thinkingFrom) return undefined
    return { cause: "history", at: { area: "messages" }, change: "thinking" }
  }
  const [old, now] = pair
  const marker = lastMarker(earlier)
  // What follows the last marker was never cached, so a change there matters only if it cost the baseline.
  const uncached = earlier.request?.markersOnly && marker && (marker.area !== "messages" || marker.index < old.index)
  if (uncached && !newBaseline) return undefined
  const exact = old.index === 0 || (old.before?.index === old.index - 1 && old.before.prefix === now.before?.prefix)
  const index = old.index + (call.request?.offset ?? 0)
  const at: Place = exact ? { area: "messages", index } : { area: "messages", index, orEarlier: true }
  const grown = (joinsAt?.index ?? 0) - (earlier.lastMessage?.index ?? 0)
  if (grown < 0) {
    const summarised =
      now.own !== undefined &&
      !messagesBackFrom(earlier.lastMessage, 10_000).some(({ own }) => own === undefined || own === now.own)
    if (summarised && inputTokens(call.usage) < inputTokens(earlier.usage) / 2)
      return { cause: "compaction", at, event: "compact" }
    return { cause: "history", at, change: old.index <= 2 ? "dropped" : "removed" }
  }
  if (grown > 0) return { cause: "history", at, change: "added" }
  if (looseHistoryKey(old) !== looseHistoryKey(now)) {
    return {
      cause: "history",
      at,
      change: "edited",
      only: exact ? slightDifference(old.likeness, now.likeness) : undefined,
    }
  }
  if (old.thinking !== now.thinking) return { cause: "history", at, change: "thinking" }
  return { cause: "history", at, change: "edited", only: "key-order" }
}

/** The sections that made the ledger drop text. Other sections that differ in the new system prompt are not to blame. */
function forcedRewrites(earlier: AuditedCall, call: AuditedCall, at: Place, historyChanged: boolean): Reason[] {
  const { rewritten = [], rewriteCause, current = [] } = call.delivery ?? {}
  if (rewriteCause === "forged-tag" || rewriteCause === "lost") return [{ cause: "baseline", at, rewriteCause }]
  if (rewriteCause === "trim") return [{ cause: "compaction", event: "trim", at, rewriteCause }]
  const [before = [], after = []] = [earlier.toolsAndSystem?.system, call.toolsAndSystem?.system]
  const inBaseline = sectionsIn(after)
  const changes = new Map(sectionChanges(before, after).map((change) => [change.section, change]))
  const values = new Map(current.map((section) => [section.name, section]))
  return rewritten.flatMap((section): Reason[] => {
    const change = changes.get(section)
    // An edit that goes back past an earlier rewrite makes the ledger repeat it, though the section is as it was.
    const repeated = historyChanged && !change && inBaseline.has(section) && !earlier.notes?.has(section)
    if (repeated) return []
    const reason = (values.get(section)?.reason ?? change?.reason) || inBaseline.get(section)?.reason
    const why: Reason = { at, change: "edited", ...change, cause: "section", section, reason, rewriteCause }
    if (rewriteCause === "clear") return [{ ...why, cause: "compaction", event: "clear", only: undefined }]
    return [rewriteCause === "removed" ? { ...why, change: "removed" } : why]
  })
}

/** Everything that would by itself have cost `call` some of what its predecessor cached, in the provider's order. */
export function breakingChanges(predecessor: Predecessor, call: AuditedCall): BreakingChange[] {
  const { call: earlier, how, joinsAt } = predecessor
  const { delivery } = call
  const [before, after] =
    earlier.toolsAndSystem?.key === call.toolsAndSystem?.key ? [] : [earlier.toolsAndSystem, call.toolsAndSystem]
  const block = before && after && firstChangedBaselineBlock(before.system, after.system)
  const at: Place = block === undefined ? { area: "messages" } : { area: "system", index: block }
  const newBaseline = delivery !== undefined && block !== undefined && !delivery.continued
  const history = how === "restarts" ? undefined : historyChange(predecessor, call, newBaseline)
  const edited = history?.change === "thinking" || delivery?.rewriteCause === "trim" ? undefined : history
  // Without a ledger, or ahead of a conversation's first call, no change of a section could have been a note.
  const ledger = delivery !== undefined && how !== "restarts"
  const setting = earlier.request && call.request && changedSetting(earlier, call)

  const candidates: Array<Reason | undefined> = [
    earlier.model === call.model ? undefined : { cause: "model", at: { area: "model", name: call.model } },
    ...(before && after
      ? [toolsChange(before.tools, after.tools), ...ownBlockChanges(before.system, after.system)]
      : []),
    ...(before && after && !ledger ? sectionChanges(before.system, after.system) : []),
    ...(ledger ? forcedRewrites(earlier, call, at, edited !== undefined) : []),
    setting ? { cause: "settings", at: { area: "settings", name: setting } } : undefined,
    edited,
  ]
  const found = candidates.filter((why) => why !== undefined)
  // A new baseline and lost thinking follow from other changes, and are causes only where there is no other.
  if (found.length === 0 && ledger && (block !== undefined || (!delivery.continued && earlier.notes?.size))) {
    found.push({
      cause: "baseline",
      at,
      rewriteCause: delivery.rewriteCause ?? (delivery.continued ? undefined : "lost"),
    })
  }
  if (found.length === 0 && block !== undefined && !delivery) found.push({ cause: "system", at, change: "edited" })
  if (found.length === 0 && history) found.push(history)

  const charsBeforeHistory = call.toolsAndSystem?.chars ?? 0
  const blockStarts = [call.toolsAndSystem?.tools.reduce((sum, { chars }) => sum + chars, 0) ?? 0]
  for (const { chars } of call.toolsAndSystem?.system ?? []) blockStarts.push((blockStarts.at(-1) as number) + chars)
  const charsBefore = (why: Reason): number => {
    if (why.cause === "model" || why.cause === "tools") return 0
    if (why.at?.area === "system") return blockStarts[why.at.index ?? 0] ?? charsBeforeHistory
    const kept =
      why === edited && !why.at?.orEarlier
        ? firstDifferentMessages(earlier.lastMessage, joinsAt)?.[1].before
        : undefined
    return charsBeforeHistory + (kept?.chars ?? 0)
  }
  return found.map((why) => ({ why, charsBefore: charsBefore(why) })).sort((a, b) => a.charsBefore - b.charsBefore)
}
