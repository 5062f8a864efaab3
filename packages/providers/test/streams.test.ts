import { digestItem } from "@warmline/request"
import { usage } from "@warmline/test-support/logs"
import { describe, expect, test } from "vitest"
import { AnthropicStream } from "../src/anthropic/index.ts"
import { OpenAIStream, openaiItem } from "../src/openai/index.ts"

describe("streams", () => {
  test("Anthropic's events fold into the message, and usage is replaced and never added", () => {
    const block = (index, content_block, ...deltas) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]
    const events = [
      { type: "message_start", message: { id: "m", content: [], usage: usage(20, 30, 1) } },
      ...block(0, { type: "compaction", content: null }, { type: "compaction_delta", content: "Summary" }),
      ...block(
        1,
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Hm" },
        { type: "signature_delta", signature: "s" },
      ),
      ...block(2, { type: "text", text: "" }, { type: "text_delta", text: "A" }, { type: "text_delta", text: "B" }),
      ...block(
        3,
        { type: "tool_use", input: {} },
        ...['{"a"', ":1}"].map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ),
      {
        type: "message_delta",
        delta: { stop_reason: "tool_use" },
        usage: { input_tokens: null, cache_read_input_tokens: 30, output_tokens: 9 },
      },
      { type: "message_stop" },
    ]
    const before = structuredClone(events)
    const stream = new AnthropicStream()
    for (const event of events) stream.push(event)
    expect(stream.response).toEqual({
      id: "m",
      stop_reason: "tool_use",
      usage: usage(20, 30, 9),
      content: [
        { type: "compaction", content: "Summary" },
        { type: "thinking", thinking: "Hm", signature: "s" },
        { type: "text", text: "AB" },
        { type: "tool_use", input: { a: 1 } },
      ],
    })
    expect([stream.complete, events]).toEqual([true, before])
  })

  test("chat chunks fold into a message that equals the one an app sends back", () => {
    const stream = new OpenAIStream()
    const calls = [{ id: "c", function: { name: "f", arguments: "{" } }, { function: { arguments: "}" } }]
    for (const delta of [
      { content: "A" },
      { content: "B" },
      ...calls.map((call) => ({ tool_calls: [{ index: 0, ...call }] })),
    ]) {
      stream.push({ id: "r", choices: [{ index: 0, delta }] })
    }
    const sent = {
      role: "assistant",
      content: [{ type: "text", text: "AB" }],
      tool_calls: [{ id: "c", type: "function", function: { name: "f", arguments: "{}" } }],
    }
    expect(digestItem(openaiItem, stream.response.choices[0].message).prefix).toBe(digestItem(openaiItem, sent).prefix)
  })
})

// At this size a quadratic scan takes minutes, and the test times out.
test("a stream of many citations is folded, and its events stay as they were", () => {
  const stream = new AnthropicStream()
  const block = { type: "text", text: "", citations: [] }
  stream.push({ type: "message_start", message: { content: [block] } })
  for (let citation = 0; citation < 500_000; citation++)
    stream.push({ type: "content_block_delta", index: 0, delta: { type: "citations_delta", citation } })
  expect(stream.response.content[0].citations.length).toBe(500_000)
  expect(block.citations).toEqual([])
})
