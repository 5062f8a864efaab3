import { describe, expect, test } from "vitest"
import { memoryStore } from "warmline"
import { cluster, counter, gated, read, remoteStore, tick } from "./support.ts"

describe.each([
  ["a store in this process", memoryStore],
  ["a store that answers later", remoteStore],
])("with %s", (_, makeStore) => {
  const setUp = (section) => {
    const compute = gated()
    const world = cluster(makeStore())
    const [registry, other] = [1, 2].map(() => world.worker([{ name: "a", compute, ...section }]))
    return { ...world, compute, registry, other }
  }
  const hundred = (call) => Promise.all(Array.from({ length: 100 }, (_, index) => call(index)))

  test("sections are computed at the same time", async () => {
    const compute = gated()
    const turn = read(
      cluster(makeStore()).worker([
        { name: "a", compute },
        { name: "b", compute },
      ]),
      "s",
    )
    await compute.started(2)
    compute.runs[1].resolve("second")
    compute.runs[0].resolve("first")
    expect(Object.entries(await turn)).toEqual([
      ["a", "first"],
      ["b", "second"],
    ])
  })

  test.each([
    ["a private section", {}, () => "s"],
    ["a shared section", { shared: true }, (index) => `s${index}`],
    ["a volatile section in one turn", { cacheBreak: "time" }, () => "s"],
  ])("100 callers share one compute of %s", async (_, section, idOf) => {
    for (const wrap of [(text) => text, async (text) => tick().then(() => text)]) {
      const count = counter()
      const registry = cluster(makeStore()).worker([{ name: "a", compute: () => wrap(count()), ...section }])
      const results = await hundred((index) => read(registry, idOf(index), {}, { turn: "1" }))
      expect([count.calls, new Set(results.map(({ a }) => a))]).toEqual([1, new Set(["1"])])
    }
  })

  test.each([{}, { shared: true }])("cold workers all return the first writer's bytes: %j", async (section) => {
    const { compute, registry, other } = setUp(section)
    const slow = read(registry, "s")
    await compute.started(1)
    const quick = read(other, section.shared ? "t" : "s")
    await compute.started(2)
    compute.runs[1].resolve("winner")
    await quick
    compute.runs[0].resolve("loser")
    expect([await slow, await quick]).toEqual([{ a: "winner" }, { a: "winner" }])
  })

  test.each([
    ["a clear", {}, (registry) => registry.session("s").clear()],
    ["a clear of a shared section", { shared: true }, (registry) => registry.session("s").clear()],
    ["an invalidation", {}, (registry) => registry.invalidate("a")],
    ["an invalidation of a shared section", { shared: true }, (registry) => registry.invalidate("a")],
  ])("a caller after %s never joins the older compute, which is never served again", async (_, section, reset) => {
    const { compute, registry, other } = setUp(section)
    const before = read(registry, "s")
    await compute.started(1)
    await reset(other)
    const after = read(registry, "s")
    await compute.started(2)
    compute.runs[0].resolve("old")
    for (let left = 20; left > 0; left--) await tick()
    compute.runs[1].resolve("new")
    await before
    expect([await after, await read(other, "s"), compute.runs.length]).toEqual([{ a: "new" }, { a: "new" }, 2])
  })

  test("a compute that an erase overtook is not stored", async () => {
    const { compute, registry, other } = setUp()
    const turn = read(registry, ["t", "u"])
    await compute.started(1)
    await other.erase("t")
    compute.runs[0].resolve("private")
    await turn
    expect(await other.session(["t", "u"]).inspect()).toEqual([])
    expect((await registry.audit()).calls).toBe(0)
  })

  test("aborting one caller fails no other, and aborting the last stops the compute", async () => {
    const { compute, registry } = setUp()
    const [first, last] = [new AbortController(), new AbortController()]
    const turns = [
      read(registry, "s", {}, { signal: first.signal }),
      read(registry, "s"),
      read(registry, "t", {}, { signal: last.signal }),
    ]
    await compute.started(2)
    first.abort(new Error("gone"))
    await expect(turns[0]).rejects.toThrow("gone")
    last.abort()
    await expect(turns[2]).rejects.toMatchObject({ name: "AbortError" })
    expect(compute.runs.map(({ signal }) => signal.aborted)).toEqual([false, true])
    compute.runs[0].resolve("done")
    expect(await turns[1]).toEqual({ a: "done" })
  })

  test("a hundred resets at once all take effect", async () => {
    const sections = Array.from({ length: 50 }, (_, index) => ({ name: `s${index}`, compute: counter() }))
    const registry = cluster(makeStore()).worker(sections)
    await read(registry, "s")
    await hundred((index) => registry.session("s").invalidate(`s${index % 50}`))
    expect(new Set(Object.values(await read(registry, "s")))).toEqual(new Set(["2"]))
  })

  test("a context that its owner changes during the turn does not reach the memo", async () => {
    const registry = cluster(makeStore()).worker([{ name: "a", uses: ["user"], compute: async ({ user }) => user }])
    const ctx = { user: "ann" }
    const turn = read(registry, "s", ctx)
    ctx.user = "bob"
    expect([await turn, await read(registry, "s", ctx)]).toEqual([{ a: "ann" }, { a: "bob" }])
  })
})
