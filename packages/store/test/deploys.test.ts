import { randomUUID } from "node:crypto"
import { setTimeout as sleep } from "node:timers/promises"
import { startRedis } from "@warmline/test-support/redis-server"
import { counter, read } from "@warmline/test-support/sections"
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import { createRegistry } from "warmline"
import { redisStore } from "warmline/redis"
import { localPlaces } from "./places.ts"

const [minute, hour] = [60_000, 3_600_000]
let server = null
beforeAll(async () => {
  server = await startRedis()
})
afterAll(() => server.stop())

/** Each makes a place for sessions, and gives the function that connects a worker to it. */
const places = {
  ...localPlaces,
  Redis() {
    const client = server.client()
    return () => redisStore(client)
  },
}

function fleet(place) {
  const [connect, name, clock] = [places[place](), randomUUID(), { now: 1_800_000_000_000 }]
  const start = (sections, skew = 0) => {
    const store = connect()
    const registry = createRegistry({ name, store, now: () => clock.now + skew, onStoreError: "fail" })
    const withdraw = Object.fromEntries(sections.map((section) => [section.name, registry.register(section)]))
    onTestFinished(() => registry.close())
    const replace = (section) => {
      withdraw[section.name]()
      withdraw[section.name] = registry.register(section)
    }
    return { registry, store, withdraw, replace, see: (id = "s") => read(registry, id) }
  }
  /** The distinct prompts in a run of turns, one every half minute, on the workers that `next` gives. */
  const watch = async (minutes, next) => {
    const seen = []
    for (let turn = 0; turn < minutes * 2; turn++) {
      clock.now += minute / 2
      const prompt = JSON.stringify(await next(turn).see())
      if (prompt !== seen.at(-1)) seen.push(prompt)
    }
    return seen.map((prompt) => JSON.parse(prompt))
  }
  return { clock, start, watch }
}

const text = (text, more) => ({ name: "a", text, ...more })
const computed = (text, more) => ({ name: "a", compute: () => text, ...more })
const volatile = (text, more) => computed(text, { cacheBreak: "it changes", ...more })
const among =
  (...workers) =>
  (turn) =>
    workers[turn % workers.length]

describe.each(Object.keys(places))("on %s", (place) => {
  test.each([
    ["an edited text", [text("old")], [text("new")], { a: "new" }],
    ["a removed section", [text("old")], [], {}],
    ["a removed compute", [computed("old")], [], {}],
    ["a rollback", [computed("old", { version: 1 })], [computed("new")], { a: "new" }],
    ["a shared rollback", [text("old", { version: 1 })], [computed("new", { shared: true })], { a: "new" }],
    ["text that became a compute", [text("old")], [computed("new", { shared: true })], { a: "new" }],
    ["a compute that became text", [computed("old", { shared: true })], [text("new")], { a: "new" }],
    ["a new placement", [text("old")], [text("old", { placement: "user" })], {}],
  ])("%s waits for the old workers, and then at most ten minutes", async (_, before, after, expected) => {
    const { start, watch } = fleet(place)
    const [old, next] = [start(before), start(after)]
    expect(await watch(12, among(old, next))).toEqual([{ a: "old" }])
    expect(await watch(9.5, among(next))).toEqual([{ a: "old" }, expected])
    expect(await next.see()).toEqual(expected)
  })

  test("a computed value stays memoized through a deploy, and takes on new settings", async () => {
    const { start, watch } = fleet(place)
    await start([computed("old"), { ...computed("old"), name: "b" }]).see()
    const next = start([computed("new"), { ...computed("new", { layer: "identity" }), name: "b" }])
    await watch(11, among(next))
    expect(await next.see()).toEqual({ a: "old", b: "old" })
    expect((await next.registry.session("s").inspect())[0]).toMatchObject({ name: "b", layer: "identity" })
  })

  test("three releases, each turn in a new process, change the prompt only when a release has gone", async () => {
    const { start, watch } = fleet(place)
    const releases =
      (...names) =>
      (turn) =>
        start([text(names[turn % names.length])])
    expect(await watch(12, releases("1", "2", "3"))).toEqual([{ a: "1" }])
    expect(await watch(12, releases("2", "3"))).toHaveLength(2)
    expect((await watch(10.5, releases("1"))).at(-1)).toEqual({ a: "1" })
  })

  test.each([0, hour, -hour])("a higher version arrives at once and stays, with its clock %i ms off", async (skew) => {
    const { start, watch } = fleet(place)
    const [old, next] = [start([text("old")]), start([text("new", { version: 1 })], skew)]
    await old.see()
    expect(await watch(12, among(next, old))).toEqual([{ a: "new" }])
    expect((await watch(11, among(old))).at(-1)).toEqual({ a: "old" })
  })

  describe.each([text, computed, (value) => computed(value, { shared: true }), volatile])("section %#", (section) => {
    test("withdrawn on one of two workers, goes at once and stays gone, through a clear too", async () => {
      const { start, watch } = fleet(place)
      const [a, b] = [start([section("on")]), start([section("on")])]
      await b.see()
      a.withdraw.a()
      expect(await watch(11, among(a, b))).toEqual([{}])
      await b.registry.session("s").clear()
      expect([await b.see(), await a.registry.session("s").inspect()]).toEqual([{}, []])
      expect((await watch(11, among(b))).at(-1)).toEqual({ a: "on" })
    })

    test("changed while running, gives way at once to a restart, and that to its own changes", async () => {
      const { start } = fleet(place)
      const killed = start([section("ask")])
      await killed.see()
      killed.replace(section("auto"))
      expect(await killed.see()).toEqual({ a: "auto" })
      const restarted = start([section("ask")])
      expect(await restarted.see()).toEqual({ a: "ask" })
      restarted.replace(section("read-only"))
      expect(await restarted.see()).toEqual({ a: "read-only" })
      restarted.withdraw.a()
      expect([await restarted.see(), await start([section("ask")]).see()]).toEqual([{}, { a: "ask" }])
    })
  })

  test("a worker that starts after a change does not flap against the one that made it", async () => {
    const { start, watch } = fleet(place)
    const [idle, live] = [1, 2].map(() => start([computed("first", { shared: true })]))
    await idle.see()
    live.replace(computed("changed", { shared: true }))
    await live.see()
    expect(await watch(11, among(start([computed("first", { shared: true })]), live, idle))).toEqual([{ a: "first" }])
  })

  test("a section registered again with a lower version arrives at once", async () => {
    const { start, watch } = fleet(place)
    const [a, b] = [1, 2].map(() => start([text("old", { version: 2 })]))
    await a.see()
    a.replace(text("new"))
    expect(await watch(2, among(a, b))).toEqual([{ a: "new" }])
  })

  test("a worker announces once a minute", async () => {
    const { start, watch } = fleet(place)
    const worker = start([text("a")])
    const announce = vi.spyOn(worker.store, "announce")
    await watch(5, among(worker))
    expect(announce).toHaveBeenCalledTimes(5)
  })

  test.each([{}, { shared: true }])("a fast clock does not stretch maxAge: %j", async (settings) => {
    const { start, clock } = fleet(place)
    const section = { name: "a", maxAge: minute, compute: counter(), ...settings }
    const [fast, good] = [start([section], hour), start([section])]
    await fast.see()
    clock.now += 50 * minute
    expect(await good.see()).toEqual({ a: "2" })
    expect(Number((await good.see("new")).a)).toBeGreaterThan(1)
  })

  test("a clock that steps back stretches neither maxAge, shareFor nor a carried volatile value", async () => {
    const { start, clock } = fleet(place)
    const sections = [
      { name: "aged", maxAge: minute, compute: counter() },
      { name: "shared", shared: true, compute: counter() },
    ]
    const [old, next] = [start(sections), start([...sections, volatile("now", { onError: "keep" })])]
    await next.see()
    expect(await old.see()).toEqual({ a: "now", aged: "1", shared: "1" })
    clock.now -= hour
    expect([await old.see(), (await old.see("new")).shared]).toEqual([{ aged: "2", shared: "1" }, "2"])
  })
})

test("Redis's own clock bounds the age of a value that a fast clock stamped", async () => {
  const { start } = fleet("Redis")
  const section = { name: "a", maxAge: 100, compute: counter() }
  await start([section], 1_200).see()
  await sleep(1_200)
  expect(await start([section], 1_200).see()).toEqual({ a: "2" })
})

test("after Redis is flushed, a worker announces again before it writes", async () => {
  const { start } = fleet("Redis")
  const [a, b] = [start([text("a")]), start([text("b")])]
  await Promise.all([a.see("t"), b.see("t")])
  await server.admin.flushall()
  expect([await a.see(), await b.see()]).toEqual([{ a: "a" }, { a: "a" }])
})
