import { type ContentBlock, createSimulator, type SimulatedCall } from "warmline/testing"
import type { Tool } from "../apps/apps.ts"
import { betas, toolChanges } from "../apps/senders.ts"
import { type Message, thinkingModel } from "./chat.ts"
import { type Exchange, systemTexts } from "./exchange.ts"
import { draftBody, type Editions, type Id, judge, type Name, ownersOf, type Promises, rules, textOf } from "./model.ts"

// The requests that someone who knows the soak's app would write by hand. They leave out all thinking, put no tags around
// text and tell no running conversation of a deploy, which only makes them cheaper.

const own: readonly Name[] = ["memory", "ticket", "secret", "status", "draft", "passage"]

/** The sections that each way sends after the markers in every request. It keeps the others, and appends their changes. */
export const ways: ReadonlyArray<readonly Name[]> = [[], ["passage"], own]

const marker = { type: "ephemeral" } as const
const textBlock = (text: string): ContentBlock => ({ type: "text", text })
const marked = (block: ContentBlock): ContentBlock => ({ ...block, cache_control: marker })

/** Gives what a request costs. Each way has an account, and so a cache, of its own. */
export type Account = (body: object) => SimulatedCall["usage"]

export function openAccount(now: () => number): Account {
  const simulator = createSimulator({ now, log: 1 })
  return (body) => {
    simulator.send(body)
    return (simulator.calls[0] as SimulatedCall).usage
  }
}

/** What followed one of the app's messages. */
interface Step {
  readonly after: Message
  readonly at: number
  readonly text: string
  readonly editions: Editions
  /** Says which releases' text the shared block of the system prompt holds. */
  readonly releases: string
  readonly tools: readonly Tool[]
}

function textsOf(names: readonly Name[], speaker: Id, editions: Editions): string {
  const owners = ownersOf(speaker)
  return names
    .flatMap((name) => (editions[name] < 0 ? [] : (textOf(name, owners[name], editions[name]) ?? [])))
    .join("\n")
}

/** One conversation, written by hand in one of the `ways`. */
export class Expert {
  readonly #last: readonly Name[]
  readonly #kept: readonly Name[]
  #steps: Step[] = []

  constructor(last: readonly Name[]) {
    this.#last = last
    this.#kept = ["policy", ...own.filter((name) => !last.includes(name))]
  }

  /** The request that leaves the model with these editions. */
  write(exchange: Exchange, editions: Editions, promises: Promises): object {
    const { params } = exchange
    const { messages, tools } = params
    // The steps from an edit on go, and so do those from the first that holds text which must.
    const firstToGo = this.#steps.findIndex(
      ({ after, at, text }) =>
        after !== messages[at] ||
        at >= messages.length - 1 ||
        judge(text, { ...promises, floors: {} }).problems.length > 0,
    )
    if (firstToGo >= 0) this.#steps.length = firstToGo
    const before = this.#steps.at(-1)
    const changed = this.#kept.filter((name) => before?.editions[name] !== editions[name])
    const whole = textsOf(changed, promises.speaker, editions)
    // Only the first line of the draft changes.
    const text = before ? whole.replace(draftBody, "") : whole
    const releases = before?.releases ?? String(systemTexts(exchange)[0]?.match(/(?<=all |release )\d+/g))
    this.#steps.push({
      after: messages.at(-1) as Message,
      at: messages.length - 1,
      text,
      editions,
      tools,
      releases,
    })

    const [first] = this.#steps as [Step]
    const appendsTools = params.model === thinkingModel
    return {
      ...{ model: params.model, max_tokens: 100, betas: appendsTools ? betas : [] },
      tools: appendsTools ? first.tools : tools,
      system: [`${rules} ${first.releases}`, first.text].map(textBlock).map(marked),
      messages: this.#messages(messages, textsOf(this.#last, promises.speaker, editions), appendsTools),
    }
  }

  /** The second marker reads what an earlier request left, which can lie further back than the provider looks. */
  #messages(messages: readonly Message[], lastText: string, appendsTools: boolean): object[] {
    const steps = this.#steps
    const markedAt = steps.slice(-2).map(({ at }) => at)
    const declared = new Set(steps[0]?.tools.map(({ name }) => name))
    let next = 1
    return messages.flatMap(({ role, content }, index) => {
      const blocks = content.filter(({ type }) => type !== "thinking")
      const [before, step] = steps[next]?.at === index ? [steps[next - 1], steps[next++]] : []
      if (step?.text) blocks.push(textBlock(step.text))
      if (markedAt.includes(index)) blocks.push(marked(blocks.pop() as ContentBlock))
      if (lastText && index === messages.length - 1) blocks.push(textBlock(lastText))
      const changes = appendsTools && before && step ? toolChanges(before.tools, step.tools, declared) : []
      return [{ role, content: blocks }, ...(changes.length > 0 ? [{ role: "system", content: changes }] : [])]
    })
  }
}
