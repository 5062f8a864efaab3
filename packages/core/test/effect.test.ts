import { Context, Effect, Fiber, Layer } from "effect"
import { TestClock } from "effect/testing"
import { expect, test } from "vitest"
import { memoryStore } from "warmline"
import { makeRegistry, registryLayer, SessionStore } from "warmline/effect"
import { cluster, counter, read, texts } from "./support.ts"

const Prompts = Context.Service("test/Prompts")
const Policies = Context.Service("test/Policies")

const run = (body) => Effect.runPromise(Effect.gen(body).pipe(Effect.scoped, Effect.provide(TestClock.layer())))

test("a layer registers computes that require services, on the store that is provided", async () => {
  const store = memoryStore()
  const layer = registryLayer(Prompts, { name: "test", now: () => 1_000 }, (registry) =>
    registry.register({
      name: "policy",
      uses: ["tenant"],
      compute: ({ tenant }) => Policies.use((policies) => policies.load(tenant)),
    }),
  ).pipe(
    Layer.provide([
      Layer.succeed(Policies, { load: (tenant) => Effect.succeed(`for ${tenant}`) }),
      SessionStore.layer(store),
    ]),
  )
  const program = Prompts.use((registry) =>
    Effect.flatMap(registry.session("s"), (session) => session.resolve({ tenant: "acme" })),
  )
  expect(texts(await Effect.runPromise(Effect.provide(program, layer)))).toEqual({ policy: "for acme" })
  expect(await read(cluster(store).worker([]), "s", { tenant: "acme" })).toEqual({ policy: "for acme" })
})

test("ages and time limits follow Effect's clock", () =>
  run(function* () {
    const registry = yield* makeRegistry({ name: "test" })
    yield* registry.register({ name: "a", maxAge: "1 hour", compute: counter() })
    const resolve = (yield* registry.session("s")).resolve()
    expect(texts(yield* resolve)).toEqual({ a: "1" })
    yield* TestClock.adjust("1 hour")
    expect(texts(yield* resolve)).toEqual({ a: "2" })

    yield* registry.register({ name: "slow", compute: () => Effect.never })
    const turn = yield* Effect.forkChild(Effect.flip(resolve))
    yield* TestClock.adjust("10 seconds")
    expect(yield* Fiber.join(turn)).toMatchObject({ _tag: "ComputeError", reason: "timeout" })
  }))

test("failures are typed errors, and the registry closes with its scope", () =>
  run(function* () {
    const registry = yield* makeRegistry({ name: "test" })
    yield* registry.register({ name: "a", compute: () => Effect.fail("no database") })
    const session = yield* registry.session("s")
    const closed = yield* Effect.scoped(makeRegistry({ name: "test" }))
    const failing = [
      makeRegistry({}),
      registry.register({ name: "a", text: "" }),
      registry.session(""),
      session.invalidate("b"),
      session.resolve(),
      closed.flush(),
    ]
    expect((yield* Effect.forEach(failing, Effect.flip)).map((error) => error._tag)).toEqual([
      "InvalidInputError",
      "InvalidSectionError",
      "InvalidInputError",
      "UnknownSectionError",
      "ComputeError",
      "ClosedError",
    ])
  }))

test("two registries in one app's layers have their own sections", async () => {
  const [A, B] = ["a", "b"].map((name) => Context.Service(`test/${name}`))
  const layerOf = (service, name) =>
    registryLayer(service, { name }, (registry) => registry.register({ name, text: name }))
  const names = Effect.map(Effect.all([A, B]), (all) => all.map((one) => one.sections().map(({ name }) => name)))
  const layer = Layer.merge(layerOf(A, "a"), layerOf(B, "b"))
  expect(await Effect.runPromise(Effect.provide(names, layer))).toEqual([["a"], ["b"]])
})
