import { createRegistry, memoryStore, modelFor, type Registry } from "warmline"
import { prepare } from "warmline/anthropic"
import type { ContentBlock, SimulatedMessage, Simulator } from "warmline/testing"
import { type App, type AppRequest, filler, type Tool } from "./apps.ts"

export interface Setup {
  readonly app: App
  readonly simulator: Simulator
  readonly base: { readonly model: string; readonly max_tokens: number; readonly thinking?: object }
  readonly now: () => number
}

/** Turns an app's requests into the provider's. */
export type Sender = (setup: Setup) => (request: AppRequest) => SimulatedMessage | Promise<SimulatedMessage>

const instructions = filler(3_000, "instructions")
const marker = { type: "ephemeral" } as const
export const betas = [
  "mid-conversation-system-clear-at-2026-08-21",
  "mid-conversation-tool-changes-2026-07-01",
  "inline-tools-2026-09-15",
]

export function warmline(options: Parameters<typeof prepare>[3] = {}): Sender {
  return ({ app, simulator, base, now }) => {
    const store = memoryStore()
    let text: string | null = null
    const start = (): Registry<AppRequest> => {
      const registry = createRegistry<AppRequest>({ name: "apps", store, now })
      registry.register({ name: "instructions", text: instructions })
      if (app.section) registry.register({ name: "changing", ...app.section, compute: () => text })
      return registry
    }
    let registry = start()
    return async (request) => {
      const { session, messages, tools, isNewProcess } = request
      text = request.text ?? null
      if (isNewProcess) registry = start()
      const params = { ...base, messages, ...(tools && { tools, betas: [] }) }
      const call = await prepare(registry.session(session), request, params, options)
      const response = simulator.send(call.params)
      await call.settle(response)
      return response
    }
  }
}

export function toolChanges(before: readonly Tool[], after: readonly Tool[], declared: Set<string>): ContentBlock[] {
  const without = (list: readonly Tool[], other: readonly Tool[]): Tool[] =>
    list.filter(({ name }) => !other.some((tool) => tool.name === name))
  const reference = ({ name }: Tool): object => ({ type: "tool_reference", name })
  const additions = without(after, before).map((definition) => {
    const tool = declared.has(definition.name) ? reference(definition) : { type: "tool_definition", definition }
    declared.add(definition.name)
    return { type: "tool_addition", tool }
  })
  return [...additions, ...without(before, after).map((tool) => ({ type: "tool_removal", tool: reference(tool) }))]
}

/** What the expert keeps for one conversation. The maps go by the index of the message that their values follow. */
interface Conversation {
  readonly firstTools: readonly Tool[]
  readonly declared: Set<string>
  readonly texts: Map<number, string>
  readonly changes: Map<number, ContentBlock[]>
  tools: readonly Tool[]
}

/**
 * Requests by hand, from someone who knows the app: five-minute markers on the system prompt and on exactly what the next
 * request will share, and tool changes appended where the model takes them. Changing text is `appended` and kept, or
 * put `last`, after the markers.
 */
export function expert(placing: "appended" | "last"): Sender {
  return ({ app, simulator, base }) => {
    const conversations = new Map<string, Conversation>()
    const appendsTools = modelFor(base.model).bindsThinking
    // Turn-scoped text stays in the request, unseen, so it costs no thinking. Private or untrusted text cannot go so.
    const isScoped = placing === "last" && base.thinking !== undefined && !app.section?.uses && !app.section?.placement
    const keepsThinking = !app.editsHistory && (placing === "appended" || isScoped)
    let sharedBefore = 0
    return ({ session, messages, text, tools = [], shared = messages.length }) => {
      const kept = conversations.get(session) ?? {
        ...{ firstTools: tools, tools, declared: new Set(tools.map(({ name }) => name)) },
        ...{ texts: new Map(), changes: new Map() },
      }
      conversations.set(session, kept)
      const last = messages.length - 1
      if (text && (isScoped || (placing === "appended" && text !== [...kept.texts.values()].at(-1))))
        kept.texts.set(last, text)
      const changes = appendsTools ? toolChanges(kept.tools, tools, kept.declared) : []
      if (changes.length > 0) kept.changes.set(last, changes)
      kept.tools = tools

      const sent = messages.flatMap(({ role, content }, index): object[] => {
        const blocks = content.filter(({ type }) => keepsThinking || type !== "thinking")
        const told = kept.texts.get(index)
        if (told && !isScoped) blocks.push({ type: "text", text: told })
        // The second marker reads what the last request left, which can lie further back than the provider looks.
        if (index === shared - 1 || (index === sharedBefore - 1 && index < shared)) {
          blocks.push({ ...(blocks.pop() as ContentBlock), cache_control: marker })
        }
        if (text && placing === "last" && !isScoped && index === last) blocks.push({ type: "text", text })
        const changed = kept.changes.get(index)
        const scoped = told && isScoped && { role: "system", content: told, clear_at: "next_user_message" }
        return [{ role, content: blocks }, changed && { role: "system", content: changed }, scoped || undefined].filter(
          (message) => message !== undefined,
        )
      })
      sharedBefore = shared
      return simulator.send({
        ...base,
        system: [{ type: "text", text: instructions, cache_control: marker }],
        messages: sent,
        ...(tools.length > 0 && (appendsTools ? { tools: kept.firstTools } : { tools })),
        betas: appendsTools ? betas : [],
      })
    }
  }
}
