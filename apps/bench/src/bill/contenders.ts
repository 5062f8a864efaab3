import { createAnthropic } from "@ai-sdk/anthropic"
import { generateText, jsonSchema } from "ai"
import type { Simulator } from "warmline/testing"
import { peer } from "../peers.ts"
import type { Message, Step } from "./workloads.ts"

/** Sends each step to the simulator in its own way. */
export type Contender = (simulator: Simulator, model: string) => Promise<(step: Step) => unknown>

type Ttl = "5m" | "1h"

export const inputSchema = { type: "object" } as const
const markerFor = (ttl: Ttl) => ({ type: "ephemeral", ttl }) as const
const textPart = (text: string) => ({ type: "text", text }) as const

/**
 * What a careful app does: it appends each new value of the changing section to the history. The first value is frozen
 * in the system prompt or, with `freezes` off, appended too, which leaves a system prompt that conversations share.
 */
function appender(freezes: boolean): (step: Step) => { system: string[]; notes: WeakMap<Message, string> } {
  const frozen = new WeakMap<Message, string>()
  const notes = new WeakMap<Message, string>()
  return ({ global, group, history, changing }) => {
    const first = history[0] as Message
    if (freezes && !frozen.has(first)) frozen.set(first, changing)
    const told = notes.get(history.findLast((item) => notes.has(item)) as Message) ?? frozen.get(first)
    if (told !== changing) notes.set(history.at(-1) as Message, changing)
    return { system: freezes ? [global, group, frozen.get(first) as string] : [global, group], notes }
  }
}

const partsOf = (item: Message, notes: WeakMap<Message, string>) =>
  [item.text, notes.get(item)].filter((text) => text !== undefined).map(textPart)

/** Changes appended and every tier marked. With five-minute markers that never expire, this is the floor. */
export function byHand(ttl: Ttl, sharedTtl: Ttl = ttl): Contender {
  return async (simulator, model) => {
    const append = appender(true)
    return (step) => {
      const { system: texts, notes } = append(step)
      const messages = step.history.map((item) => ({ role: item.role, content: partsOf(item, notes) }))
      Object.assign(messages.at(-1)?.content.at(-1) as object, { cache_control: markerFor(ttl) })
      const system = texts.map((text, tier) => ({
        ...textPart(text),
        cache_control: markerFor(tier < 2 ? sharedTtl : ttl),
      }))
      const tools = step.tools && [{ name: "work", description: step.tools, input_schema: inputSchema }]
      simulator.send({ model, max_tokens: 1, system, messages, ...(tools && { tools }) })
    }
  }
}

/** It marks the first and the last system block. Tuned with a `ttl`, those are the two that conversations share. */
export function opencode(ttl?: Ttl): Contender {
  return async (simulator, model) => {
    const { AI, Message: messages } = await peer("@opencode/ai")
    const { anthropic } = await peer("@opencode/ai/providers")
    const client = AI.make({ fetch: simulator.fetch })
    const append = appender(!ttl)
    const target = anthropic({ apiKey: "key" }).model(model)
    return (step) => {
      const { system, notes } = append(step)
      return client.generate({
        model: target,
        ...(ttl === "1h" && { cache: { ttl } }),
        system: system.map(textPart),
        tools: step.tools ? [{ name: "work", description: step.tools, inputSchema }] : [],
        messages: step.history.flatMap((item) => [
          messages[item.role](item.text),
          ...(notes.has(item) ? [messages.system(notes.get(item))] : []),
        ]),
      })
    }
  }
}

/** It marks nothing by itself, so it always gets the automatic marker. Tuned with a `ttl`, the system blocks are marked too. */
export function aiSdk(ttl?: Ttl): Contender {
  return async (simulator, model) => {
    const target = createAnthropic({ apiKey: "key", fetch: simulator.fetch })(model)
    const providerOptions = { anthropic: { cacheControl: markerFor(ttl ?? "5m") } }
    const append = appender(!ttl)
    return (step) => {
      const { system, notes } = append(step)
      return generateText({
        model: target,
        providerOptions,
        instructions: system.map((content) => ({ role: "system", content, ...(ttl && { providerOptions }) })),
        tools: step.tools ? { work: { description: step.tools, inputSchema: jsonSchema(inputSchema) } } : {},
        messages: step.history.map((item) => ({ role: item.role, content: partsOf(item, notes) })),
      })
    }
  }
}

/**
 * Changes go as its own section updates, which it folds into the system prompt for a model that takes no later system
 * message. Tuned with a `ttl`, they go as user text on every model.
 */
export function pi(ttl?: Ttl): Contender {
  return async (simulator, model) => {
    const { complete, getModel } = await peer("@earendil-works/pi-ai/compat")
    const target = getModel("anthropic", model)
    const options = { apiKey: "key", fetch: simulator.fetch, ...(ttl === "1h" && { cacheRetention: "long" }) }
    const append = appender(!ttl)
    const reply = { api: target.api, provider: target.provider, model, stopReason: "stop" }
    return (step) => {
      const { system, notes } = append(step)
      const [global, group, changing] = system
      const toolsAdded = step.tools ? [{ name: "work", description: step.tools, parameters: inputSchema }] : []
      const history = step.history.flatMap((item): object[] => {
        if (item.role === "assistant") return [{ ...reply, role: "assistant", content: [textPart(item.text)] }]
        if (ttl || !notes.has(item)) return [{ role: "user", content: partsOf(item, notes) }]
        const update = { role: "system", content: "", sections: { changing: notes.get(item) } }
        return [{ role: "user", content: [textPart(item.text)] }, update]
      })
      const first = {
        role: "system",
        content: global,
        sections: { group, ...(changing && { changing }) },
        toolsAdded,
        timestamp: 0,
      }
      return complete(target, { messages: [first, ...history] }, options).then(
        ({ errorMessage }: { errorMessage?: string }) => {
          if (errorMessage) throw new Error(errorMessage)
        },
      )
    }
  }
}
