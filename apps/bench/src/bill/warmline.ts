import { createRegistry, memoryStore, type Registry } from "warmline"
import { prepare } from "warmline/anthropic"
import { type Contender, inputSchema } from "./contenders.ts"
import type { Message, Step } from "./workloads.ts"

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
