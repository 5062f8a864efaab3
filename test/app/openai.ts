import assert from "node:assert/strict"
import { test } from "node:test"
import OpenAI from "openai"
import { observe, warmClient } from "warmline/openai"
import { setUp } from "./support.ts"

const model = "gpt-5.6-sol"
type Message = { role: "user" | "assistant"; content: string }

test("warmClient holds a conversation on Responses", async () => {
  const { session, connection, onReceipt, converse } = setUp()
  const { responses } = warmClient(new OpenAI(connection), session, {}, { onReceipt, server: "openai" })
  const input: OpenAI.Responses.ResponseInput = []
  await converse(async (content, streamed) => {
    input.push({ role: "user", content })
    const reply = await (streamed
      ? responses.stream({ model, input }).finalResponse()
      : responses.create({ model, input }))
    input.push(...(reply.output as typeof input))
  })
})

test("warmClient holds a conversation on Chat Completions", async () => {
  const { session, connection, onReceipt, converse } = setUp()
  const { completions } = warmClient(new OpenAI(connection), session, {}, { onReceipt, server: "openai" }).chat
  const messages: Message[] = []
  await converse(async (content, streamed) => {
    messages.push({ role: "user", content })
    const params = { model, messages }
    const reply = await (streamed ? completions.stream(params).finalChatCompletion() : completions.create(params))
    messages.push({ role: "assistant", content: reply.choices[0]?.message.content ?? "" })
  })
})

test("observe records a call", async (t) => {
  const { simulator } = setUp()
  const onRecord = t.mock.fn()
  const client = new OpenAI({ apiKey: "test", fetch: observe({ onRecord, fetch: simulator.fetch }) })
  await client.responses.create({ model, input: "Hello" })
  assert.equal(onRecord.mock.callCount(), 1)
})

test("a refused request is sent again without a cache key", async () => {
  const { session, connection, simulator } = setUp({ reply: (request) => (request.prompt_cache_key ? 400 : undefined) })
  const client = warmClient(new OpenAI(connection), session, {}, { server: "openai" })
  await client.chat.completions.create({ model, messages: [{ role: "user", content: "Hi" }] })
  assert.deepEqual(
    simulator.calls.map(({ status }) => status),
    [400, 200],
  )
})
