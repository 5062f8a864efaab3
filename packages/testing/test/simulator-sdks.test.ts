import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock"
import { createAnthropic } from "@ai-sdk/anthropic"
import { createOpenAI } from "@ai-sdk/openai"
import { generateText, jsonSchema, stepCountIs, streamText } from "ai"
import OpenAI from "openai"
import { describe, expect, it } from "vitest"
import { minute, simulated, text } from "./simulated.ts"

const thought = { type: "thinking", thinking: "Look first." }
const toolThenText = (_, { index }) =>
  index === 0 ? [thought, text("One moment."), { type: "tool_use", name: "look", input: { at: "sky" } }] : "Blue."
const reads = (simulator) => simulator.calls.map((call) => call.usage.read)

describe("the Anthropic SDK", () => {
  it("assembles a stream into the message that was logged", async () => {
    const { client, body, simulator } = simulated({ reply: toolThenText })
    const message = await client.messages.stream(body({ system: [text("a 1000", "1h")] })).finalMessage()
    const { content, usage } = simulator.calls[0].response
    expect(message).toMatchObject({ content, usage, stop_reason: "tool_use" })
  })

  it("streams a compaction with its iterations", async () => {
    const { client, body } = simulated({ reply: () => [{ type: "compaction", content: "So far" }, text("Next")] })
    const message = await client.beta.messages.stream(body({})).finalMessage()
    expect(message).toMatchObject({
      content: [{ content: "So far" }, { text: "Next" }],
      usage: { iterations: [{}, {}] },
    })
  })

  it("counts the tokens that a call is billed", async () => {
    const { client, body, bill } = simulated({ framing: true })
    const { input_tokens } = await client.messages.countTokens(body({ system: "a 1000" }))
    expect([input_tokens, bill({ system: "a 1000" }).uncached]).toEqual([1003, 1003])
  })

  it("retries a scripted error, which writes nothing", async () => {
    const { client, body, simulator } = simulated({ reply: (_, { index }) => (index === 0 ? 529 : undefined) })
    await client.messages.create(body({ system: [text("a 1000", "5m")] }), { maxRetries: 1 })
    expect(simulator.calls).toMatchObject([{ status: 529 }, { status: 200, usage: { written: 1000 } }])
  })

  it("stops when aborted, before the response and during it", async () => {
    const waiting = new AbortController()
    const slow = simulated({ latency: 1, sleep: () => new Promise(() => queueMicrotask(() => waiting.abort())) })
    await expect(slow.client.messages.create(slow.body({}), { signal: waiting.signal })).rejects.toThrow(/abort/)

    const { client, body } = simulated()
    const stream = client.messages.stream(body({}))
    stream.on("streamEvent", () => stream.abort())
    await expect(stream.finalMessage()).rejects.toThrow(/abort/)
  })

  it.each([false, true])("runs toolRunner on a thread (stream: %s)", async (stream) => {
    const { client, body, simulator } = simulated({ reply: toolThenText })
    const look = { name: "look", input_schema: { type: "object" }, run: () => "clear", parse: (input) => input }
    const params = body({ system: "a 1000", tools: [look], cache_control: { type: "ephemeral" }, stream })
    expect((await client.beta.messages.toolRunner(params)).content).toMatchObject([{ text: "Blue." }])
    expect(simulator.calls.map(({ request }) => request.thread.type)).toEqual(["create", "continue"])
    expect(reads(simulator)).toEqual([0, 1000])
  })
})

describe("OpenAI", () => {
  function openai(options) {
    const { simulator, clock } = simulated(options)
    return { simulator, clock, client: new OpenAI({ apiKey: "test", fetch: simulator.fetch, maxRetries: 0 }) }
  }
  const point = (label) => ({ ...text(label), prompt_cache_breakpoint: { mode: "explicit" } })
  const chat = (system, question, more) => ({
    model: "gpt-5.6-sol",
    messages: [
      { role: "system", content: system },
      { role: "user", content: question },
    ],
    ...more,
  })

  it("reads at an explicit breakpoint, under one key, for 30 minutes", async () => {
    const { client, simulator, clock } = openai()
    const ask = (question, more) => client.chat.completions.create(chat([point("a 2000")], question, more))
    await ask("q 10")
    await ask("other 10")
    await ask("q 10")
    await ask("q 10", { prompt_cache_options: { mode: "explicit" } })
    await ask("q 10", { prompt_cache_key: "other" })
    clock.time = 31 * minute
    await ask("q 10")
    expect(reads(simulator)).toEqual([0, 2000, 2010, 2000, 0, 0])
  })

  it("says why a response missed, when asked to compare it", async () => {
    const { client } = openai()
    const ask = (more) => client.responses.create({ model: "gpt-5.6-sol", input: "a 2000", ...more })
    const prompt_cache_options = { comparison_response_id: (await ask()).id }
    const diagnose = async (more) => (await ask({ prompt_cache_options, ...more })).prompt_cache_diagnostics
    expect(await diagnose()).toEqual({ type: "cache_hit" })
    expect(await diagnose({ input: "b 2000" })).toMatchObject({ reason: "input_changed", cache_missed_tokens: 2000 })
    expect(await diagnose({ prompt_cache_key: "k" })).toMatchObject({ reason: "prompt_cache_key_changed" })
  })

  it("on older models refuses breakpoints, and reads the unchanged start of a text in steps of 128", async () => {
    const { client, simulator } = openai({ tokens: undefined })
    const older = { model: "gpt-4o" }
    for (const end of ["Monday", "Tuesday"])
      await client.chat.completions.create(chat("x".repeat(8000) + end, "q", older))
    expect(reads(simulator)).toEqual([0, 1920])
    await expect(client.chat.completions.create(chat([point("a")], "q", older))).rejects.toThrow(/not supported/)
  })

  it("streams tool calls on both APIs, and continues from previous_response_id", async () => {
    const completion = await openai({ reply: toolThenText })
      .client.chat.completions.stream(chat("a", "q"))
      .finalMessage()
    expect(completion).toMatchObject({ content: "One moment.", tool_calls: [{ function: { name: "look" } }] })

    const { client, simulator } = openai({ reply: toolThenText })
    const model = "gpt-5.6-sol"
    const first = await client.responses.stream({ model, input: "a 2000" }).finalResponse()
    const next = (input, previous_response_id = first.id) =>
      client.responses.create({ model, input, previous_response_id })
    const result = { type: "function_call_output", call_id: first.output.at(-1).call_id, output: "clear" }
    expect((await next([result])).output_text).toBe("Blue.")
    expect(reads(simulator)).toEqual([0, 2000])
    await expect(next("skipped")).rejects.toThrow(/No tool output/)
    await expect(next("q", "resp_0")).rejects.toMatchObject({ code: "previous_response_not_found" })
  })

  it.each([
    [{ prompt_cache_key: "k" }, /Unrecognized/],
    [{ messages: [{ role: "developer", content: "a" }] }, /developer/],
    [{ messages: [...chat("a", "q").messages, { role: "system", content: "n" }] }, /beginning/],
    [{ messages: [{ role: "user", content: [point("a")] }] }, /not supported/],
  ])("in strict mode alone refuses %j", async (fields, message) => {
    await openai().client.chat.completions.create(chat("a", "q", fields))
    await expect(openai({ strict: true }).client.chat.completions.create(chat("a", "q", fields))).rejects.toThrow(
      message,
    )
  })
})

describe.each([
  ["Anthropic", (fetch) => createAnthropic({ apiKey: "test", fetch })("claude-opus-5-6")],
  ["Responses", (fetch) => createOpenAI({ apiKey: "test", fetch })("gpt-5.6-sol")],
  ["Chat", (fetch) => createOpenAI({ apiKey: "test", fetch }).chat("gpt-5.6-sol")],
  [
    "Bedrock",
    (fetch) => createAmazonBedrock({ apiKey: "test", region: "us-east-1", fetch })("us.anthropic.claude-opus-5-6-v1:0"),
  ],
])("the AI SDK on %s", (_, model) => {
  it.each([generateText, streamText])("runs a cached tool loop with %o", async (run) => {
    const { simulator } = simulated({ reply: toolThenText })
    const providerOptions = {
      anthropic: { cacheControl: { type: "ephemeral" } },
      bedrock: { cachePoint: { type: "default" } },
    }
    const result = await run({
      model: model(simulator.fetch),
      instructions: [{ role: "system", content: "a 2000", providerOptions }],
      prompt: "q",
      tools: { look: { inputSchema: jsonSchema({ type: "object" }), execute: () => "clear" } },
      stopWhen: stepCountIs(2),
    })
    expect(await result.text).toBe("Blue.")
    expect((await result.steps).map((step) => step.usage.inputTokenDetails.cacheReadTokens)).toEqual([0, 2000])
  })
})
