import { Deferred, Effect, Fiber } from "effect"
import { expect, test } from "vitest"
import { createRegistry } from "warmline"
import { makeRegistry, prepare } from "warmline/effect"
import { createSimulator } from "warmline/testing"

const run = (body) => Effect.runPromise(Effect.scoped(Effect.gen(body)))

const handbook = { name: "handbook", text: "Be kind. ".repeat(900) }
const messages = [{ role: "user", content: "Hello" }]
const requests = {
  anthropic: { model: "claude-sonnet-4-6", max_tokens: 9, messages },
  openai: { model: "gpt-5.6-sol", input: messages },
}
const paths = { anthropic: "https://api.anthropic.com/v1/messages", openai: "https://api.openai.com/v1/responses" }

const sessionWith = Effect.fnUntraced(function* (section) {
  const registry = yield* makeRegistry({ name: "test" })
  yield* registry.register(section)
  return yield* registry.session("s")
})

function promiseSessionWith(section) {
  const registry = createRegistry({ name: "test" })
  registry.register(section)
  return Effect.succeed(registry.session("s"))
}

test.each([
  ["anthropic", "Effect", sessionWith],
  ["anthropic", "Promise", promiseSessionWith],
  ["openai", "Effect", sessionWith],
  ["openai", "Promise", promiseSessionWith],
])("a second %s call reads the cache, with a session of the %s API", (api, _, makeSession) =>
  run(function* () {
    const session = yield* makeSession(handbook)
    const simulator = createSimulator()
    const send = async (params) =>
      (await simulator.fetch(paths[api], { method: "POST", body: JSON.stringify(params) })).json()
    const reads = []
    while (reads.length < 2) {
      const call = yield* prepare(session, {}, requests[api])
      expect(JSON.stringify(call.params)).toContain("Be kind.")
      const receipt = yield* call.settle(yield* Effect.promise(() => send(call.params)))
      reads.push(receipt.usage.read > 0)
    }
    expect(reads).toEqual([false, true])
  }),
)

test("failures are typed errors", () =>
  run(function* () {
    const session = yield* sessionWith(handbook)
    const broken = yield* sessionWith({ name: "a", compute: () => Effect.fail("no database") })
    const closed = yield* Effect.scoped(sessionWith(handbook))
    const call = yield* prepare(session, {}, requests.anthropic)
    const failing = [
      prepare({}, {}, requests.anthropic),
      prepare(session, {}, {}),
      prepare(session, {}, requests.anthropic, { ttl: "2h" }),
      call.settle({}),
      prepare(broken, {}, requests.anthropic),
      prepare(closed, {}, requests.anthropic),
    ]
    const tags = (yield* Effect.forEach(failing, Effect.flip)).map((error) => error._tag)
    expect(tags).toEqual([...Array(4).fill("InvalidInputError"), "ComputeError", "ClosedError"])
  }))

test("interrupting it stops the compute, and stores nothing", () =>
  run(function* () {
    const started = yield* Deferred.make()
    const compute = (_, { signal }) => Effect.andThen(Deferred.succeed(started, signal), Effect.never)
    const session = yield* sessionWith({ name: "slow", compute })
    const fiber = yield* Effect.forkChild(prepare(session, {}, requests.anthropic))
    const signal = yield* Deferred.await(started)
    expect(signal.aborted).toBe(false)
    yield* Fiber.interrupt(fiber)
    yield* Effect.promise(() => expect.poll(() => signal.aborted).toBe(true))
    expect(yield* session.inspect()).toEqual([])
  }))
