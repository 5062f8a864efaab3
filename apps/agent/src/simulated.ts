import { readFileSync } from "node:fs"
import Anthropic from "@anthropic-ai/sdk"
import { createSimulator, type Reply, type WireRequest } from "warmline/testing"
import type { Conversation } from "./conversation.ts"

/** Stands in for a model once the script has run out: it calls the tool that a message names, and repeats the result. */
function standIn({ messages = [] }: WireRequest): Reply {
  const { content = [] } = messages.findLast(({ role }) => role === "user") ?? {}
  const [first] = typeof content === "string" ? [{ type: "text", text: content }] : content
  if (first?.type === "tool_result") return `The result was ${String(first.content).slice(0, 600)}`
  const [, name, input = "{}"] = first?.text?.match(/^call (\w+)(?: (.*))?$/) ?? []
  try {
    if (name) return [{ type: "tool_use", name, input: JSON.parse(input) }]
  } catch (error) {
    return `The input of that call is not JSON. ${error}`
  }
  return 'This reply is simulated. To try a tool, send: call read_file {"path":"README.md","lines":5}'
}

/** The real SDK, on a simulated API. `scriptFile` holds a JSON list of the simulator's replies. */
export function simulatedClient(conversation: Conversation, scriptFile: string | undefined): Anthropic {
  const script: Reply[] = scriptFile ? JSON.parse(new TextDecoder().decode(readFileSync(scriptFile))) : []
  if (!Array.isArray(script)) throw new Error(`${scriptFile} must hold a JSON list of replies.`)
  let replaying = conversation.simulated
  const simulator = createSimulator({
    log: false,
    now: () => replaying?.time ?? Date.now(),
    reply: (request) => (replaying ? undefined : (script.shift() ?? standIn(request))),
    onCall({ request, betas, time, error }) {
      if (!replaying && error === null) conversation.simulated = { request: { ...request, betas }, time }
    },
  })
  if (replaying) simulator.send(replaying.request)
  replaying = undefined
  return new Anthropic({ apiKey: "simulated", fetch: simulator.fetch })
}
