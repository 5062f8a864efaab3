import * as Effect from "effect/Effect"
import OpenAI from "openai"
import { describe, expect, test } from "vitest"
import { createRegistry } from "warmline"
import * as anthropic from "warmline/anthropic"
import { prepare } from "warmline/effect"
import * as openai from "warmline/openai"
import { createSimulator } from "warmline/testing"
import { user } from "./support/anthropic.ts"
import { anthropicClient, openaiClient, ways } from "./support/ways.ts"

const hasNote = ({ messages, contents }) => JSON.stringify((messages ?? contents).at(-1)).includes("queue ")

/** A provider that answers with the errors in `state.errors` first, and a session whose second call has a note. */
async function setUp(way = ways["Anthropic's warmClient"]) {
  const state = { queue: "queue 0", errors: [], reported: [], receipts: [] }
  const simulator = createSimulator({ reply: (request) => state.refuse?.(request) ?? state.errors.shift() })
  const registry = createRegistry({ name: "net", onError: (error) => state.reported.push(error) })
  registry.register({ name: "rules", text: "Be careful. ".repeat(2000) })
  registry.register({ name: "queue", cacheBreak: "tickets come and go", compute: () => state.queue })
  const session = registry.session("s")
  const options = { onReceipt: (receipt) => state.receipts.push(receipt) }
  const ask = (texts, rest) => way({ session, ctx: {}, fetch: simulator.fetch, options, texts, ...rest })
  await ask(["One"])
  state.queue = "queue 1"
  const later = () => simulator.calls.slice(1)
  return { state, simulator, session, ask, later, statuses: () => later().map(({ status }) => status) }
}

const second = ["One", "Understood.", "Two"]
const invalid = (message, status = 400) => ({ status, message })

describe.each(Object.keys(ways))("through %s", (name) => {
  test.each([false, true])("a refused request is sent plain, and stays so (stream: %s)", async (stream) => {
    const { state, ask, later, statuses } = await setUp(ways[name])
    state.refuse = (request) => (hasNote(request) ? invalid("No notes here") : undefined)
    await ask(second, { stream })
    expect(statuses()).toEqual([400, 200])
    const sent = JSON.stringify(later()[1].request)
    expect(sent.match(/queue \d/g)).toEqual(["queue 1"])
    expect(sent).not.toMatch(/cache_control|cachePoint|prompt_cache/)
    expect(later()[1].betas).toEqual([])
    expect(state.receipts.map(({ plain }) => Boolean(plain))).toEqual([false, true])
    expect(state.reported.map(String)).toEqual([expect.stringContaining("No notes here")])

    state.queue = "queue 2"
    await ask([...second, "Understood.", "Three"], { stream })
    expect(statuses()).toEqual([400, 200, 200])
    expect(JSON.stringify(later()[2].request).match(/queue \d/g)).toEqual(["queue 2"])
  })

  test("the app gets the first error if that fails too, and the conversation is not made plain", async () => {
    const { state, ask, later, statuses } = await setUp(ways[name])
    state.errors = [invalid("First", 422), invalid("Second")]
    await expect(ask(second)).rejects.toThrow(/First/)
    expect([statuses(), state.reported]).toEqual([[422, 400], []])
    await ask(second)
    expect(state.receipts.at(-1).plain).toBeFalsy()
    expect(later()[2].usage.read).toBeGreaterThan(0)
  })

  test("a chat template's 500 is a refusal", async () => {
    const { state, ask, statuses } = await setUp(ways[name])
    state.errors = [invalid("Jinja Exception: roles must alternate", 500)]
    await ask(second)
    expect(statuses()).toEqual([500, 200])
  })

  test.each([[401], [403], [429], [500], [529], [400, "API key not valid"]])("a %i is not", async (status, why) => {
    const { state, ask, statuses } = await setUp(ways[name])
    state.errors = [invalid(why ?? "Try later", status)]
    await expect(ask(second)).rejects.toThrow(why ?? "Try later")
    expect(statuses()).toEqual([status])
  })

  test("the SDK's retry has the same bytes, and is still caught if it is refused", async () => {
    const { state, ask, later, statuses } = await setUp(ways[name])
    state.errors = [invalid("Busy", 503), invalid("No")]
    state.refuse = () => {
      state.queue += "0"
    }
    await ask(second, { retries: 1 })
    expect(statuses()).toEqual([503, 400, 200])
    expect(later()[1].request).toEqual(later()[0].request)
  })

  test("an abort after the refusal stops the call", async () => {
    const { state, ask, statuses } = await setUp(ways[name])
    const controller = new AbortController()
    state.refuse = () => controller.abort() ?? invalid("No")
    await expect(ask(second, { signal: controller.signal })).rejects.toThrow()
    expect(statuses()).toEqual([400])
  })
})

test("thinking is left out before anything else is", async () => {
  const { state, ask, later, statuses } = await setUp()
  state.errors = [invalid("The block is bound to a different conversation"), invalid("No")]
  await ask(second)
  expect(statuses()).toEqual([400, 400, 200])
  expect(later().map(({ request }) => hasNote(request))).toEqual([true, true, false])
})

test("OpenAI's client signs the plain request anew", async () => {
  const { state, simulator, session } = await setUp(ways["OpenAI's warmClient"])
  class Signing extends OpenAI {
    prepareRequest({ headers, body }) {
      headers.set("signed-length", String(body.length))
    }
  }
  const fetch = (url, init) => {
    expect(init.headers.get("signed-length")).toBe(String(init.body.length))
    return simulator.fetch(url, init)
  }
  state.errors = [invalid("No")]
  const client = openai.warmClient(new Signing({ apiKey: "key", fetch, maxRetries: 0 }), session, {})
  await client.responses.create({ model: "gpt-5.6-sol", input: "Hi" })
  expect(simulator.calls.map(({ status }) => status)).toEqual([200, 400, 200])
})

test.each(["OpenAI's warmClient", "warmFetch with OpenAI"])(
  "through %s, a server that refuses stream_options gets the same request without them",
  async (name) => {
    const { state, ask, later } = await setUp(ways[name])
    state.refuse = (request) => request.stream_options && invalid("Unknown field stream_options", 422)
    await ask(second, { stream: true })
    expect(later().map(({ request }) => request)).toEqual([
      { ...later()[1].request, stream_options: { include_usage: true } },
      later()[1].request,
    ])
  },
)

describe("recover", () => {
  const params = { model: "claude-opus-5-5", max_tokens: 99, messages: [user("Hi")] }
  const gpt = { model: "gpt-5.6-sol", input: "Hi" }

  test.each([
    ["Anthropic", (session) => anthropic.prepare(session, {}, params), (fetch) => anthropicClient(fetch).messages],
    ["OpenAI", (session) => openai.prepare(session, {}, gpt), (fetch) => openaiClient(fetch).responses],
  ])("gives a plain call for a refusal from %s, and then the first error", async (_, begin, apiOf) => {
    const { state, simulator, session } = await setUp()
    const api = apiOf(simulator.fetch)
    state.errors = [invalid("Busy", 429), invalid("First")]
    const call = await begin(session)
    await expect(api.create(call.params).catch(call.recover)).rejects.toThrow(/Busy/)
    const plain = await api.create(call.params).catch(call.recover)
    expect(JSON.stringify(plain.params)).not.toMatch(/cache_control|prompt_cache/)
    await expect(plain.recover(new Error("Second"))).rejects.toThrow(/First/)
    expect((await plain.settle(await api.create(plain.params))).plain).toBeTruthy()
  })

  test("is an effect in the Effect API", async () => {
    const { session } = await setUp()
    const call = await Effect.runPromise(prepare(session, {}, params))
    const plain = await Effect.runPromise(call.recover(Object.assign(new Error("No"), { status: 400 })))
    expect(JSON.stringify(plain.params)).not.toContain("cache_control")
    expect(await Effect.runPromise(Effect.flip(call.recover("other")))).toBe("other")
  })
})
