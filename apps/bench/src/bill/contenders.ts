import { createAnthropic } from "@ai-sdk/anthropic"
import { generateText, jsonSchema } from "ai"
import { createRegistry, memoryStore, type Registry } from "warmline"
import { prepare } from "warmline/anthropic"
import type { Simulator } from "warmline/testing"
import { peer } from "../peers.ts"
import type { Message, Step } from "./workloads.ts"

/** Sends each step to the simulator in its own way. */
export type Contender = (simulator: Simulator, model: string) => Promise<(step: Step) => unknown>

const marker = { type: "ephemeral" } as const
const inputSchema = { type: "object" } as const

/** What an app does by hand: it freezes the section when a history starts, and appends each later value. */
function appender(): (step: Step) => { frozen: string; notes: WeakMap<Message, string> } {
  const frozen = new WeakMap<Message, string>()
  const notes = new WeakMap<Message, string>()
  return ({ history, changing }) => {
    const first = history[0] as Message
    if (!frozen.has(first)) frozen.set(first, changing)
    const told = notes.get(history.findLast((item) => notes.has(item)) as Message) ?? frozen.get(first)
    if (told !== changing) notes.set(history.at(-1) as Message, changing)
    return { frozen: frozen.get(first) as string, notes }
  }
}

/** Changes appended and every tier marked. Run where nothing expires, this is the floor. */
export const byHand: Contender = async (simulator, model) => {
  const append = appender()
  return (step) => {
    const { frozen, notes } = append(step)
    const messages = step.history.map((item) => ({
      role: item.role,
      content: [item.text, notes.get(item)].filter(Boolean).map((text): object => ({ type: "text", text })),
    }))
    Object.assign(messages.at(-1)?.content.at(-1) as object, { cache_control: marker })
    const system = [step.global, step.group, frozen].map((text) => ({ type: "text", text, cache_control: marker }))
    const tools = step.tools && [{ name: "work", description: step.tools, input_schema: inputSchema }]
    simulator.send({ model, max_tokens: 1, system, messages, ...(tools && { tools }) })
  }
}

export const opencode: Contender = async (simulator, model) => {
  const { AI, Message: messages } = await peer("@opencode/ai")
  const { anthropic } = await peer("@opencode/ai/providers")
  const client = AI.make({ fetch: simulator.fetch })
  const append = appender()
  const target = anthropic({ apiKey: "key" }).model(model)
  return (step) => {
    const { frozen, notes } = append(step)
    return client.generate({
      model: target,
      system: [step.global, step.group, frozen].map((text) => ({ type: "text", text })),
      tools: step.tools ? [{ name: "work", description: step.tools, inputSchema }] : [],
      messages: step.history.flatMap((item) => [
        messages[item.role](item.text),
        ...(notes.has(item) ? [messages.system(notes.get(item))] : []),
      ]),
    })
  }
}

/** A marked static block, then the changing one, and the automatic marker for the history. */
export const aiSdk: Contender = async (simulator, model) => {
  const target = createAnthropic({ apiKey: "key", fetch: simulator.fetch })(model)
  const providerOptions = { anthropic: { cacheControl: marker } }
  return (step) =>
    generateText({
      model: target,
      providerOptions,
      instructions: [
        { role: "system", content: `${step.global}\n${step.group}`, providerOptions },
        { role: "system", content: step.changing },
      ],
      tools: step.tools ? { work: { description: step.tools, inputSchema: jsonSchema(inputSchema) } } : {},
      messages: step.history.map(({ role, text }) => ({ role, content: text })),
    })
}

const padding = "~".repeat(8_000_000)

/** warmline judges sizes by characters, so it gets text of the true length. The simulator gets it without. */
function padded(text: string): string {
  return text + padding.slice(0, Number.parseInt(text.slice(2), 10) * 4)
}

function unpadded<T>(value: T): T {
  if (typeof value === "string") {
    const start = value.indexOf("~")
    return start < 0 ? value : ((value.slice(0, start) + value.slice(value.lastIndexOf("~") + 1)) as T)
  }
  if (Array.isArray(value)) return value.map(unpadded) as T
  if (typeof value !== "object" || value === null) return value
  const copy = { ...value }
  for (const key in copy) copy[key] = unpadded(copy[key])
  return copy
}

/** With several `workers`, which share a store, each request goes to the next. */
export function warmline({ workers = 1, ...options }: { keepAlive?: boolean; workers?: number } = {}): Contender {
  return async (simulator, model) => {
    let current: Step
    let requests = 0
    const store = memoryStore()
    const registries = Array.from({ length: workers }, () => {
      const registry = createRegistry<{ group: string }>({ name: "bill", store })
      registry.register({ name: "global", shared: true, compute: () => padded(current.global) })
      registry.register({ name: "group", shared: true, uses: ["group"], compute: ({ group }) => padded(group) })
      registry.register({ name: "changing", cacheBreak: "it changes", compute: () => padded(current.changing) })
      return registry
    })
    const send = async (params: object) => simulator.send(unpadded(params))
    const live = new Map<string, { time: number; texts: WeakMap<Message, string> }>()
    return async (step) => {
      current = step
      for (const [id, { time }] of live) if (step.time - time > 3_600_000) live.delete(id)
      const texts = live.get(step.conversation)?.texts ?? new WeakMap()
      live.set(step.conversation, { time: step.time, texts })
      const messages = step.history.map((item) => {
        if (!texts.has(item)) texts.set(item, padded(item.text))
        return { role: item.role, content: texts.get(item) }
      })
      const tools = step.tools && [{ name: "work", description: padded(step.tools), input_schema: inputSchema }]
      const params = { model, max_tokens: 1, messages, ...(tools && { tools }) }
      const session = (registries[requests++ % workers] as Registry<{ group: string }>).session(step.conversation)
      const call = await prepare(session, step, params, { keepAlive: options.keepAlive && { send } })
      await call.settle(await send(call.params))
    }
  }
}
