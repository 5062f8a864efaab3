import type { Slight } from "../records/fuzzy-hashes.ts"
import type { AuditedCall } from "./audited-call.ts"
import type { Cause, Place, Reason } from "./findings.ts"

/** What the app is seen to do already, so that the advice is something else. */
export interface AppBehaviour {
  /** The call went through an adapter, which sends changes as notes where it may. */
  readonly adapter?: boolean
  readonly logsOnlyUsage?: boolean
  readonly logsNoTimes?: boolean
  readonly previousPurpose?: "keep-alive" | "pre-warm" | undefined
  /** The history is a quarter shorter than it was, or more. */
  readonly largeTrim?: boolean
}

export function isLargeTrim(call: AuditedCall, previous: AuditedCall | undefined): boolean {
  const length = (of: AuditedCall | undefined): number => (of?.lastMessage?.index ?? 0) + 1
  return length(call) <= length(previous) * 0.75
}

export function behaviourOf(call: AuditedCall, previous: AuditedCall | undefined): AppBehaviour {
  return {
    adapter: call.delivery !== undefined,
    logsOnlyUsage: call.request === undefined,
    logsNoTimes: call.time === undefined,
    previousPurpose: previous?.purpose,
    largeTrim: isLargeTrim(call, previous),
  }
}

type Rewrite = NonNullable<Reason["rewriteCause"]>

const rewrites: Record<Rewrite, string> = {
  inputs: "was computed for other `uses` values",
  removed: "was removed",
  clear: "had its old text dropped by a clear",
  "on-change": "changed",
  placement: "changed its placement",
  outage: "had its old text dropped while the store was down",
  "forged-tag": "the app's text held the note tag, so a new baseline was started",
  "dead-text": "had its superseded text dropped, which had come to cost more than that does",
  plain: "changed in a conversation that is in the plainest form",
  trim: "the history was trimmed",
  tools: "the tools changed",
  lost: "the ledger had no record of the conversation, so a new baseline was started",
}

const rewriteFixes: Record<Rewrite, string> = {
  inputs: 'If its old values are harmless, say onChange: "append". Otherwise give each person a session of their own.',
  removed: "Text that is taken back has to go. If it may stay, give the section a text that says it no longer applies.",
  clear: "Nothing to fix: a clear drops superseded text.",
  "on-change": 'Take onChange: "rewrite" off the section if its old text may stay, or let it change less often.',
  placement: "Keep the section's placement the same for the whole conversation.",
  outage: "Find out why the store did not answer. Until it does, text that might have been erased cannot be sent.",
  "forged-tag": "Find what copies the prompt or its notes into the history, such as a tool that reads request logs.",
  "dead-text": "Nothing to fix: carrying the old text would have cost more.",
  plain: "The provider refused a request of this conversation. Correct the model's entry in `models`.",
  trim: "Nothing to fix: the `trim` option asks for this.",
  tools: "This route cannot be told of a tool change in the history, so keep the tools the same if you can.",
  lost: "Find out whether the session or a shared text was erased, expired or evicted, or whether a restart or another worker had a different store.",
}

export const slightDifferences: Record<Slight, string> = {
  whitespace: "only whitespace",
  "key-order": "only key order",
  timestamp: "only a timestamp",
  reordered: "same items, different order",
}

const slightFixes: Record<Slight, string> = {
  whitespace: "Normalise the text once, before it is first sent, and replay it byte for byte.",
  "key-order": "Keep the JSON as the string that was sent, since databases reorder keys.",
  timestamp: "Take the time out of the prefix and send it after the history, as warm() does for a volatile section.",
  reordered: "Sort the items, so that their order does not depend on what loaded first.",
}

const fixes: Record<Cause, string> = {
  section:
    "Call through an adapter such as warm(), which sends the change as a note, or let the section change less often.",
  baseline: "Nothing to change in the app: warmline laid the system prompt out again by itself.",
  system: "Keep the system prompt fixed for the conversation, and move the text that changes into a section.",
  tools: "Send the same tools on every call, and declare those that arrive late with defer_loading.",
  history: "Only append to the history, and leave anything injected in the message where it was first sent.",
  model: "Each model has its own cache, so stay on one for the conversation or switch at a compaction.",
  settings: "Hold this setting constant for the conversation.",
  expired:
    "A longer lifetime or a keep-alive can prevent this, at a price. The report's advice says whether either pays.",
  compaction: "Nothing to fix: a new history has to be written once.",
  "below-minimum": "The marked prefix is shorter than the model caches, so mark a longer one or accept the cost.",
  "no-marker": "Put a cache marker on the last message, and check that it reaches the wire.",
  lookback: "Keep a marker where the previous request ended, as a marker searches only 20 positions back.",
  "parallel-start": "Let one request begin its response, or pre-warm the prefix, before starting the others.",
  unknown:
    "The logged requests show no change. To find out, record what leaves the last proxy or gateway, with the " +
    "region and account that served it, and ask the provider for its cache diagnostics.",
}

/** Advice that depends on the whole log, and not on one break. */
export const adviceTexts = {
  hour: "Ask for the one-hour lifetime, which pays for its dearer writes on this log.",
  keepAlive: (minutes: number): string =>
    `Renew idle conversations with a keep-alive, and stop after ${minutes} minutes. On this log that beats a longer lifetime.`,
  acceptExpiry:
    "Nothing to change: on this log, neither a longer lifetime nor a keep-alive would have paid for itself.",
  acceptModelChange: "Nothing to change: on this log, the cheaper model saved more than its new cache cost.",
  accept: "Nothing to change: on this log, the remedy would have cost more than it saved.",
  besideBreaks: {
    "dead-text":
      "Each change sends the section whole, and later calls pay to read every old copy. Move what changes into a " +
      "small section of its own, or let its notes say only what changed.",
    "unread-write":
      "Put the last cache marker where the next request will still be the same, and none on text that is sent only once.",
    stranded:
      "This differs between conversations, so each one writes the common text behind it again. Put the common text " +
      "first, in a block with its own marker.",
    lifetime: "Ask for the five-minute lifetime, since the pauses in this log do not repay the price of the hour.",
  },
}

export function describePlace({ area, index, orEarlier, name, line, lastLine }: Place): string {
  if (area === "model" || area === "settings") return name ?? area
  const item = index === undefined ? area : `${area}[${index}]`
  const lines = lastLine === undefined ? ` line ${line}` : ` lines ${line}-${lastLine}`
  return `${item}${name ? ` (${name})` : ""}${line === undefined ? "" : lines}${orEarlier ? " or earlier" : ""}`
}

function duration(ms: number): string {
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`
}

function summaryOf({ cause, section, at, change, event, idleMs, rewriteCause }: Reason): string {
  const verb = change === "added" || change === "removed" ? `was ${change}` : "changed"
  if (cause === "baseline")
    return rewriteCause === "lost" || rewriteCause === "forged-tag"
      ? rewrites[rewriteCause]
      : "a new baseline was started"
  if (section !== undefined && rewriteCause && rewriteCause !== "on-change")
    return `section "${section}" ${rewrites[rewriteCause]}`
  if (cause === "section") return `section "${section}" ${verb}`
  if (cause === "expired") return `expired after ${duration(idleMs ?? 0)} idle`
  if (cause === "compaction")
    return {
      clear: "cleared",
      compact: "compacted",
      "context-edit": "the server edited the context",
      trim: rewrites.trim,
    }[event ?? "compact"]
  if (cause === "below-minimum") return "the prefix is below the model's minimum"
  if (cause === "no-marker") return "no marker covers the repeated prefix"
  if (cause === "lookback") return "the previous entry is out of the markers' reach"
  if (cause === "parallel-start") return "started together with a request for the same prefix"
  if (cause === "unknown") return "no visible cause"
  if (change === "thinking" && !at) return "thinking was dropped after a typed message"
  if (!at) return `${cause} changed, says the provider`
  if (change === "dropped") return "oldest messages dropped"
  if (change === "thinking") return `thinking blocks changed in ${describePlace(at)}`
  return cause === "model" ? `model changed to ${at.name}` : `${describePlace(at)} ${verb}`
}

function fixFor({ cause, at, change, only, suspect, rewriteCause }: Reason, app: AppBehaviour): string {
  if (rewriteCause) return rewriteFixes[rewriteCause]
  if (cause === "section" && app.previousPurpose === "pre-warm")
    return "Pre-warm after the section has its value, and with the context that the conversation will have."
  // A record that gives no cause was rewritten for one of these two.
  if (cause === "section" && app.adapter)
    return `${rewriteFixes["on-change"]} If it has no such setting, its placement changed: keep that the same.`
  if (cause === "history" && only === "timestamp") return "Leave the time in a message as it was first sent."
  if (only) return slightFixes[only]
  if (change === "dropped" && app.largeTrim)
    return "This trim was a large step, which is the cheap way. Only a higher limit on the history would make it rarer."
  if (change === "dropped")
    return "Trim the history seldom and in large steps, since every trim rewrites all that is left."
  if (change === "thinking" && !at)
    return "This model drops its earlier thinking at each typed message. Use one that keeps it, or think less in long tool loops."
  if (change === "thinking")
    return "Send thinking blocks back as they came, and keep the prefix that they are bound to."
  if (suspect)
    return "A message went from a string to a list of blocks or back, which should not matter: try one shape throughout."
  if (cause === "unknown" && app.logsOnlyUsage)
    return "This log holds no requests. To find out, record each request's body, with observe() or a logging proxy, and audit that."
  if (cause === "unknown" && app.logsNoTimes)
    return "This log has no times, so the entry may have expired. To find out, record when each request left, as `time`."
  return fixes[cause]
}

export function explain(why: Reason, app: AppBehaviour): { summary: string; fix: string } {
  const only = why.only ? ` (${slightDifferences[why.only]})` : ""
  const others = why.alsoChanged ? `; also changed: ${why.alsoChanged.join(", ")}` : ""
  return { summary: summaryOf(why) + only + others, fix: fixFor(why, app) }
}
