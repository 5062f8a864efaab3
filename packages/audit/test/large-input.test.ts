import { AnthropicStream } from "@warmline/providers/anthropic"
import { expect, test } from "vitest"
import { auditFiles, requestLine, usage } from "./logs.ts"

// At these sizes a quadratic scan takes minutes, and the test times out.

test("a stream of many citations is folded, and its events stay as they were", () => {
  const stream = new AnthropicStream()
  const block = { type: "text", text: "", citations: [] }
  stream.push({ type: "message_start", message: { content: [block] } })
  for (let citation = 0; citation < 500_000; citation++)
    stream.push({ type: "content_block_delta", index: 0, delta: { type: "citations_delta", citation } })
  expect(stream.response.content[0].citations.length).toBe(500_000)
  expect(block.citations).toEqual([])
})

test.each([" ", "<", "1", '"', "\n"])("a change is found behind a megabyte of %j", async (unit) => {
  const text = unit.repeat(1_000_000)
  const log = [requestLine(1, `${text}a`, usage(5000, 0)), requestLine(2, `${text}b`, usage(5100, 0))]
  expect((await auditFiles({ log })).report.breaks).toMatchObject([{ cause: "system", change: "edited" }])
})
