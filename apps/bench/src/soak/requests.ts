import { isQuestion, type Message, thinkingModel } from "./chat.ts"
import { type Exchange, identity, inputTokens } from "./exchange.ts"

// What must hold of a whole request, whatever the sections say. model.ts judges their text.

/** What a request is held against. */
export interface Known {
  /** The latest request that this one goes on from, if warmline cannot have lost its record of it. */
  readonly earlier: Exchange | undefined
  /** That was the chat's last request, so the app has edited nothing. */
  readonly isAppended: boolean
  /** The size of the sections' current texts. */
  readonly liveChars: number
}

type Check = (exchange: Exchange, known: Known) => string | false | undefined

/** The causes that outrank keeping the reasoning of a tool loop. */
const forced = ["inputs", "removed", "clear", "on-change", "outage", "forged-tag", "lost"]
const shortestLifetime = 300_000
/** Superseded text is not bounded below this. */
const slackTokens = 2_500

function loopOf({ params: { messages } }: Exchange): readonly Message[] {
  return messages.slice(messages.findLastIndex(isQuestion) + 1)
}

/** Bound thinking keeps a tool loop from being cut. */
function mayBeCut(exchange: Exchange): boolean {
  return loopOf(exchange).length === 0 || exchange.params.model !== thinkingModel
}

const offersTheAppsTools: Check = ({ params, call }) => {
  const names = params.tools.map(({ name }) => name)
  const isSame = String(call.offeredTools.toSorted()) === String(names.toSorted())
  return !isSame && `wrong tools: the model has ${call.offeredTools}, and the app gave ${names}`
}

const sendsTextAsWritten: Check = ({ params, trim, sent }) => {
  const blocks = (trim ? params.messages.slice(-1) : params.messages).flatMap(({ content }) => content)
  const isAltered = blocks.some((block) => block.type !== "thinking" && !sent.has(identity(block)))
  return isAltered && "altered text: a block of the app's is missing or changed"
}

const hasItsOwnNoteTag: Check = ({ params, sent, noteTag = "" }) => {
  const holdsTag = ({ content }: Message): boolean =>
    content.some((block) => String(block.text ?? block.content).includes(noteTag) && sent.has(identity(block)))
  return params.messages.some(holdsTag) && `forgeable: the app's text holds the note tag ${noteTag}`
}

const keepsReasoning: Check = (exchange, { earlier, isAppended }) => {
  const { sent, receipt } = exchange
  if (!earlier || !isAppended || forced.includes(receipt.rewriteCause ?? "")) return false
  const thoughts = loopOf(exchange).flatMap(({ content }) =>
    content.filter(({ type }) => type === "thinking").map(identity),
  )
  const isLost = thoughts.some(
    (thought, at) => !sent.has(thought) && (at === thoughts.length - 1 || earlier.sent.has(thought)),
  )
  return isLost && `lost reasoning inside a tool loop, with cause ${receipt.rewriteCause}`
}

/** Goes by the provider's counts, so it holds the markers to account as well as the text. */
const readsWhatWasCached: Check = ({ call, receipt }, { earlier, isAppended }) => {
  if (!earlier || receipt.rewriteCause || call.time - earlier.call.time >= shortestLifetime) return false
  // A longer lifetime takes a new write, and is on the receipt too. A request that wrote nothing has not made that write.
  if (receipt.ttl === "1h" && (earlier.receipt.ttl === "5m" || earlier.call.usage.written === 0)) return false
  const { read, written } = earlier.call.usage
  const what = isAppended ? "unexplained break" : "lost before an edit"
  return call.usage.read < read + written && `${what}: ${call.usage.read} tokens were read of ${read + written}`
}

const boundsSupersededText: Check = (exchange, { liveChars }) => {
  const dead = Math.round((exchange.told.length - liveChars) / 4)
  const rest = inputTokens(exchange) - dead
  const isTooMuch = dead > Math.max(slackTokens, rest) && mayBeCut(exchange)
  return isTooMuch && `unbounded: ${dead} superseded tokens beside ${rest} others`
}

const keepsToMaxTokens: Check = (exchange, { earlier }) => {
  const [tokens, limit = Infinity] = [inputTokens(exchange), exchange.trim?.maxTokens]
  return earlier && mayBeCut(exchange) && tokens > limit && `unbounded: ${tokens} tokens, with maxTokens ${limit}`
}

const checks = [
  offersTheAppsTools,
  sendsTextAsWritten,
  hasItsOwnNoteTag,
  keepsReasoning,
  readsWhatWasCached,
  boundsSupersededText,
  keepsToMaxTokens,
]

export function judgeRequest(exchange: Exchange, known: Known): string[] {
  return checks.flatMap((check) => check(exchange, known) || [])
}
