import assert from "node:assert/strict"
import { test } from "node:test"
import Anthropic from "@anthropic-ai/sdk"
import { VERSION } from "@anthropic-ai/sdk/version"
import { observe, prewarm, warm, warmClient } from "warmline/anthropic"
import { claude, setUp } from "./support.ts"

const since = (version: string) => VERSION.localeCompare(version, "en", { numeric: true }) >= 0
const hello = { model: claude, max_tokens: 100, messages: [{ role: "user" as const, content: "Hello" }] }
// biome-ignore lint/suspicious/noExplicitAny: for what only some versions of the SDK declare
const loosely = (value: unknown): any => value

test("warmClient holds a conversation", async () => {
  const { session, connection, onReceipt, converse } = setUp()
  const client = warmClient(new Anthropic(connection), session, {}, { onReceipt })
  const messages: Anthropic.MessageParam[] = []
  await converse(async (content, streamed) => {
    messages.push({ role: "user", content })
    const params = { ...hello, messages }
    const reply = await (streamed ? client.messages.stream(params).finalMessage() : client.messages.create(params))
    messages.push({ role: "assistant", content: reply.content })
  })
})

test("warm and observe work as middleware, or name the way out", async (t) => {
  const { session, connection, simulator } = setUp()
  const onRecord = t.mock.fn()
  if (!since("0.101.0")) {
    assert.throws(() => warm(session, {}), /ignores\. Use warmClient.*0\.101/)
    assert.throws(() => observe({ onRecord }), /ignores\. Use warmClient.*0\.101/)
    return
  }
  await new Anthropic(connection).messages.create(hello, loosely({ middleware: [warm(session, {})] }))
  assert.match(JSON.stringify(simulator.calls[0]?.request), /Refunds take five/)
  await new Anthropic(connection).messages.create(hello, loosely({ middleware: [observe({ onRecord })] }))
  assert.equal(onRecord.mock.callCount(), 1)
})

test("a retry sends the same bytes, and errors keep their classes", async () => {
  const { session, connection, simulator } = setUp({ reply: (_, { index }) => [529, "Hi", 400, 400][index] })
  const client = warmClient(new Anthropic(connection), session, {})
  await client.messages.create(hello)
  assert.deepEqual(simulator.calls[1]?.request, simulator.calls[0]?.request)
  await assert.rejects(client.messages.create(hello), Anthropic.BadRequestError)
  await assert.rejects(client.messages.create(hello, { signal: AbortSignal.abort() }), Anthropic.APIUserAbortError)
  await assert.rejects(client.messages.create(loosely({ ...hello, thread: { id: "t" } })), {
    name: "InvalidInputError",
  })
  assert.equal(simulator.calls.length, 4)
})

test("a warm client takes another session in place of its own, and leaves the original alone", async () => {
  const { session, registry, connection, simulator } = setUp()
  const plain = new Anthropic(connection)
  const client = warmClient(warmClient(plain, session, {}), registry.session("other"), {})
  await (since("0.50.0") ? loosely(client).withOptions({ maxRetries: 0 }) : client).messages.create(hello)
  await plain.messages.create(hello)
  assert.deepEqual(
    simulator.calls.map(({ request }) => JSON.stringify(request).match(/Parcel at/g)?.length),
    [1, undefined],
  )
  assert.equal((await session.audit()).calls, 0)
})

test("prewarm writes what the first request reads", async () => {
  const { session, connection, simulator } = setUp()
  const client = warmClient(new Anthropic(connection), session, {})
  assert.ok((await prewarm(client, session, {}, { model: claude })).usage.written > 3000)
  await client.messages.create(hello)
  assert.ok((simulator.calls[1]?.usage.read ?? 0) > 3000)
})

test("keepAlive renews the cache after a stream", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: Date.now() })
  const { session, registry, connection, simulator } = setUp({ now: () => Date.now() })
  const client = warmClient(new Anthropic(connection), session, {}, { keepAlive: true, ttl: "5m" })
  const long = [{ role: "user" as const, content: "Where is my parcel? ".repeat(8000) }]
  await client.messages.stream({ ...hello, messages: long }).finalMessage()
  t.mock.timers.tick(290_000)
  for (let tries = 0; tries < 1000 && (await session.audit()).calls < 2; tries++) await new Promise(setImmediate)
  assert.equal(simulator.calls[1]?.request.max_tokens, 0)
  assert.ok((simulator.calls[1]?.usage.read ?? 0) > 3000)
  await registry.close()
})

test("countTokens counts the prompt", { skip: !since("0.33.0") }, async () => {
  const { session, connection } = setUp()
  const { messages } = loosely(warmClient(new Anthropic(connection), session, {}))
  assert.ok((await messages.countTokens({ model: claude, messages: hello.messages })).input_tokens > 3000)
})

test("toolRunner keeps the cache through a tool loop", { skip: !since("0.63.0") }, async () => {
  const call = [{ type: "tool_use", name: "track", input: {} }]
  const { session, connection, simulator } = setUp({ reply: (_, { index }) => (index === 0 ? call : "Found.") })
  const tool = { name: "track", input_schema: { type: "object" }, run: () => "At the depot", parse: Object }
  await loosely(warmClient(new Anthropic(connection), session, {})).beta.messages.toolRunner({
    ...hello,
    tools: [tool],
  })
  assert.deepEqual(
    simulator.calls.map(({ request, usage }) => ["thread" in request, usage.read > 3000]),
    [
      [false, false],
      [false, true],
    ],
  )
})

test("a refused request is sent again without markers, and a batch is refused", async () => {
  const refusal = { status: 400, message: "No markers here" }
  const { session, connection, simulator } = setUp({
    reply: (request) => (JSON.stringify(request).includes("cache_control") ? refusal : undefined),
  })
  const client = warmClient(new Anthropic(connection), session, {})
  await client.messages.create({ model: claude, max_tokens: 100, messages: [{ role: "user", content: "Hi" }] })
  assert.deepEqual(
    simulator.calls.map(({ status }) => status),
    [400, 200],
  )
  await assert.rejects(client.post("/v1/messages/batches", { body: {} }), /cannot serve a batch/)
})
