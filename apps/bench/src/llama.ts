import { findLlamaServer, startLlamaServer } from "@warmline/test-support/llama/server"
import OpenAI from "openai"
import { createRegistry } from "warmline"
import { warmClient } from "warmline/openai"
import { median, printTable } from "./measure.ts"

// A tool loop on a real llama.cpp server, in which one line of the system prompt changes at every step. The model is
// tiny and a token is about a byte, so the times compare the two ways and say nothing of a real model's speed.

type Message = OpenAI.ChatCompletionMessageParam

const steps = 30
const guide = "Walk every row twice, and write down what has changed. ".repeat(60)
const place = (step: number): string => `You are at row ${step}.`
const tools: OpenAI.ChatCompletionTool[] = [{ type: "function", function: { name: "survey", parameters: {} } }]

function toolStep(step: number): Message[] {
  const call = { id: `call_${step}`, type: "function", function: { name: "survey", arguments: "{}" } } as const
  const reasoning = { reasoning_content: `Row ${step} is next. `.repeat(6) }
  return [
    { role: "assistant", content: null, tool_calls: [call], ...reasoning },
    { role: "tool", tool_call_id: call.id, content: `Row ${step} is dry, and needs weeding. `.repeat(12) },
  ]
}

async function timeRequest(client: OpenAI, messages: Message[]): Promise<{ millis: number; evaluated: number }> {
  const start = performance.now()
  const stream = await client.chat.completions.create({
    ...{ model: "tiny", max_tokens: 1, tools, messages },
    stream: true,
    stream_options: { include_usage: true },
  })
  let millis: number | undefined
  let evaluated = Number.NaN
  for await (const { choices, usage } of stream) {
    if (choices[0]?.delta.content || choices[0]?.finish_reason) millis ??= performance.now() - start
    if (usage) evaluated = usage.prompt_tokens - (usage.prompt_tokens_details?.cached_tokens ?? 0)
  }
  return { millis: millis ?? Number.NaN, evaluated }
}

async function runLoop(name: string, isWarm: boolean): Promise<Array<string | number>> {
  const server = await startLlamaServer({ template: "recentReasoning" })
  const registry = createRegistry({ name: "farm" })
  try {
    let step = 0
    registry.register({ name: "guide", text: guide })
    registry.register({ name: "place", cacheBreak: "the agent moves", compute: () => place(step) })
    const plain = new OpenAI({ apiKey: "none", baseURL: `${server.url}/v1`, maxRetries: 0 })
    const client = isWarm ? warmClient(plain, registry.session("loop"), {}) : plain
    const history: Message[] = [{ role: "user", content: "Survey the farm." }]
    const requests = []
    for (; step < steps; step++) {
      const system: Message[] = isWarm ? [] : [{ role: "system", content: `${guide}\n\n${place(step)}` }]
      requests.push(await timeRequest(client, [...system, ...history]))
      history.push(...toolStep(step))
    }
    const times = requests.map(({ millis }) => millis)
    return [name, requests.reduce((sum, { evaluated }) => sum + evaluated, 0), median(times), times.at(-1) ?? 0]
  } finally {
    await Promise.all([registry.close(), server.stop()])
  }
}

if (findLlamaServer()) {
  printTable(
    `A tool loop of ${steps} steps on llama-server`,
    ["System prompt", "Tokens evaluated", "First token, median ms", "First token, last step ms"],
    [await runLoop("Rebuilt, with the changing line last", false), await runLoop("warmline", true)],
  )
} else {
  console.error("The llama benchmark needs llama-server. Put it on PATH, or name it in WARMLINE_LLAMA_SERVER.")
  process.exitCode = 1
}
