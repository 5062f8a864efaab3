import { describe, expect, test } from "vitest"
import { auditRecords, buildPrompt, memoryStore } from "warmline"
import { cluster, counter, read, remoteStore } from "./support.ts"

describe.each([
  ["a store in this process", memoryStore],
  ["a store that answers later", remoteStore],
])("with %s", (_, makeStore) => {
  const setUp = (...sections) => {
    const world = cluster(makeStore())
    const [registry, other] = [world.worker(sections), world.worker(sections)]
    return { ...world, registry, other, session: registry.session("s") }
  }

  test("a section is computed once for a session, and a volatile one on every turn", async () => {
    const { registry, other } = setUp(
      { name: "a", compute: counter() },
      { name: "v", cacheBreak: "time", compute: counter() },
    )
    expect(await read(registry, "s")).toEqual({ a: "1", v: "1" })
    expect(await read(registry, "s")).toEqual({ a: "1", v: "2" })
    expect(await read(other, "s")).toEqual({ a: "1", v: "3" })
    expect(await read(registry, "t")).toEqual({ a: "2", v: "4" })
  })

  test.each([
    ["clear", (session) => session.clear(), { a: "2", b: "2" }, "clear"],
    ["compact", (session) => session.compact(), { a: "2", b: "2" }, "compact"],
    ["an event", (session) => session.emit("saved"), { a: "2", b: "1" }, "event:saved"],
    ["an event that nothing lists", (session) => session.emit("other"), { a: "1", b: "1" }, "new"],
    ["invalidate", (session) => session.invalidate("a"), { a: "2", b: "1" }, "invalidated"],
  ])("%s on one worker reaches another, and no other session", async (_, reset, expected, why) => {
    const { registry, other } = setUp(
      { name: "a", refreshOn: ["saved"], compute: counter() },
      { name: "b", compute: counter() },
    )
    await read(registry, "s")
    await reset(other.session("s"))
    expect(await read(registry, "s")).toEqual(expected)
    expect((await other.session("s").inspect())[0]).toMatchObject({ name: "a", why })
    const bystander = await read(registry, "t")
    await reset(other.session("s"))
    expect(await read(registry, "t")).toEqual(bystander)
  })

  test("a compute gets only the keys that it uses, and a changed value recomputes", async () => {
    const { registry } = setUp({ name: "a", uses: ["model"], compute: (input) => JSON.stringify(input) })
    for (const model of ["1", 1, null, "null", true, "\ud800", "\ud801"]) {
      expect(await read(registry, "s", { model, secret: "x" })).toEqual({ a: JSON.stringify({ model }) })
    }
  })

  test("an empty result is memoized and left out", async () => {
    let calls = 0
    const { registry } = setUp({ name: "a", compute: () => (calls++ ? "late" : " ") })
    expect([await read(registry, "s"), await read(registry, "s"), calls]).toEqual([{}, {}, 1])
  })

  test("maxAge resets a value, and inspect gives its tier, size and age", async () => {
    const { registry, session, clock } = setUp(
      { name: "a", maxAge: "1 minute", compute: counter() },
      { name: "é", text: "é" },
    )
    await read(registry, "s")
    clock.now += 59_999
    expect(await read(registry, "s")).toMatchObject({ a: "1" })
    expect(await session.inspect()).toMatchObject([
      { tier: "global", chars: 1 },
      { tier: "session", age: 59_999 },
    ])
    clock.now += 1
    expect(await read(registry, "s")).toMatchObject({ a: "2" })
    expect((await session.inspect())[1]).toMatchObject({ age: 0, why: "max-age" })
  })

  test("new sessions adopt a shared value for shareFor, and live ones keep theirs", async () => {
    const { registry, other, clock } = setUp({ name: "p", uses: ["tenant"], shared: true, compute: counter() })
    expect(await read(registry, "s", { tenant: "x" })).toEqual({ p: "1" })
    expect(await read(other, "t", { tenant: "x" })).toEqual({ p: "1" })
    expect(await read(other, "u", { tenant: "y" })).toEqual({ p: "2" })
    clock.now += 300_000
    expect(await read(other, "v", { tenant: "x" })).toEqual({ p: "3" })
    expect(await read(registry, "w", { tenant: "x" })).toEqual({ p: "3" })
    expect(await read(registry, "s", { tenant: "x" })).toEqual({ p: "1" })
  })

  test("a session's own clear bypasses the shared copy", async () => {
    const { registry, session } = setUp({ name: "p", shared: true, compute: counter() })
    await read(registry, "s")
    await session.clear()
    expect([await read(registry, "s"), await read(registry, "s")]).toEqual([{ p: "2" }, { p: "2" }])
  })

  test("registry.invalidate reaches the sessions with those values, or all, and the shared copy", async () => {
    const { registry, other } = setUp(
      { name: "p", uses: ["tenant"], shared: true, compute: counter() },
      { name: "m", uses: ["tenant", "user"], compute: counter() },
    )
    const [x, y] = [
      { tenant: "x", user: "1" },
      { tenant: "y", user: "1" },
    ]
    const all = async () => [await read(registry, "x", x), await read(registry, "y", y)]
    await all()
    await other.invalidate("p", x)
    await other.invalidate("m", { tenant: "y" })
    expect(await all()).toEqual([
      { p: "3", m: "1" },
      { p: "2", m: "3" },
    ])
    expect(await read(other, "new", x)).toMatchObject({ p: "3" })
    await other.invalidate("p")
    expect((await all()).map(({ p }) => p)).toEqual(["4", "5"])
  })

  test("a turn id pins volatile and ageing values on every worker, until a reset", async () => {
    const { registry, other, session, clock } = setUp(
      { name: "v", cacheBreak: "time", compute: counter() },
      { name: "a", maxAge: 10, compute: counter() },
    )
    const first = await read(registry, "s", {}, { turn: "1" })
    clock.now += 100
    expect(await read(other, "s", {}, { turn: "2" })).toEqual({ a: "2", v: "2" })
    expect(await read(other, "s", {}, { turn: "1" })).toEqual(first)
    await session.compact()
    expect(await read(other, "s", {}, { turn: "1" })).toEqual({ a: "3", v: "3" })
  })

  test("a rolling deploy does not flap, and a higher version arrives once", async () => {
    const { worker } = cluster(makeStore())
    const old = worker([
      { name: "a", text: "old" },
      { name: "b", text: "old" },
    ])
    const next = worker([
      { name: "a", text: "new" },
      { name: "b", text: "new", version: 1 },
      { name: "c", compute: counter() },
    ])
    expect(await read(old, "s")).toEqual({ a: "old", b: "old" })
    for (const registry of [next, old, next, old])
      expect(await read(registry, "s")).toEqual({ a: "old", b: "new", c: "1" })
    expect(await read(next, "t")).toMatchObject({ a: "new" })
    expect(await read(old, "u")).toEqual({ a: "old", b: "old" })
  })

  test("a worker carries a section that it does not know only while that is still true", async () => {
    const { worker, clock } = cluster(makeStore())
    const old = worker([])
    const next = worker([
      { name: "m", uses: ["user"], compute: ({ user }) => user },
      { name: "e", refreshOn: ["saved"], compute: counter() },
      { name: "v", cacheBreak: "time", compute: counter() },
    ])
    await read(next, "s", { user: "ann" }, { turn: "1" })
    expect(await read(old, "s", { user: "ann" })).toEqual({ m: "ann", e: "1", v: "1" })
    await old.session("s").emit("saved")
    clock.now += 600_000
    expect(await read(old, "s", { user: "bob" })).toEqual({})
  })

  test("a withdrawn section leaves live sessions, and its successor reaches them", async () => {
    const { registry } = setUp()
    const withdraw = registry.register({ name: "a", text: "first" })
    await Promise.all([read(registry, "s"), read(registry, "t")])
    withdraw()
    expect(await read(registry, "s")).toEqual({})
    registry.register({ name: "a", text: "second" })
    withdraw()
    expect([await read(registry, "s"), await read(registry, "t")]).toEqual([{ a: "second" }, { a: "second" }])
  })

  test("user-placed text is returned apart", async () => {
    const { session } = setUp({ name: "a", text: "rules" }, { name: "docs", placement: "user", compute: () => "found" })
    const prompt = buildPrompt(await session.resolve())
    expect(prompt.text).not.toContain("found")
    expect(prompt.userText).toBe('<section name="docs">\nfound\n</section>')
  })

  test("a fork starts from its parent's bytes, recomputes what differs, and is then independent", async () => {
    const { registry, session } = setUp(
      { name: "a", compute: counter() },
      { name: "m", uses: ["model"], compute: ({ model }) => model },
    )
    await session.resolve({ model: "big" })
    const child = await session.fork("helper")
    expect(child.id).toEqual(["s", "helper"])
    expect(await read(registry, child.id, { model: "small" })).toEqual({ a: "1", m: "small" })
    await child.clear()
    expect(await read(registry, "s", { model: "big" })).toEqual({ a: "1", m: "big" })
    await expect(session.fork("helper")).rejects.toMatchObject({ _tag: "SessionExistsError" })
  })

  test("end and erase delete their own sessions and records, and no others", async () => {
    const { registry, other } = setUp({ name: "a", compute: counter() })
    const ids = [
      ["t", "u", "1"],
      ["t", "u", "2"],
      ["t", "u2"],
      ["t", "v"],
    ]
    for (const id of ids) await read(registry, id)
    await registry.flush()
    expect(await other.erase(["t", "u"])).toBe(2)
    await other.session(["t", "v"]).end()
    expect((await registry.audit()).calls).toBe(1)
    const after = []
    for (const id of ids) after.push((await read(registry, id)).a)
    expect(after).toEqual(["5", "6", "3", "7"])
  })

  test("ids never collide", async () => {
    const { registry } = setUp({ name: "a", compute: counter() })
    const ids = [
      "a/b",
      ["a", "b"],
      "a%002fb",
      "a:b",
      ["a/", "b"],
      ["a", "/b"],
      "{a}",
      "a*",
      "\ud800",
      "\ufffd",
      "é",
      "e\u0301",
      "__proto__",
    ]
    const values = await Promise.all(ids.map(async (id) => (await read(registry, id)).a))
    expect(new Set(values).size).toBe(ids.length)
  })

  test("a session expires only after sessionTtl of idleness", async () => {
    const { worker, clock } = cluster(makeStore())
    const registry = worker([{ name: "a", compute: counter() }], { sessionTtl: "1 hour" })
    const seen = []
    for (const idle of [0, 3_599_999, 3_599_999, 3_600_000]) {
      clock.now += idle
      seen.push((await read(registry, "s")).a)
    }
    expect(seen).toEqual(["1", "1", "1", "2"])
  })

  test("the audit sees every one of many quick turns, and so does onRecord", async () => {
    const { worker, clock } = cluster(makeStore())
    const records = []
    const compute = () => `tick ${Math.floor(clock.now / 2)}`
    const registry = worker([{ name: "v", cacheBreak: "time", compute }], {
      onRecord: (record) => records.push(record),
    })
    for (let turn = 0; turn < 100; turn++, clock.now++) await read(registry, "s")
    const report = await registry.audit()
    expect([report.calls, report.breaks.length, report.breaks.at(-1).time]).toEqual([100, 49, clock.now - 2])
    expect(auditRecords(records)).toEqual(report)
  })

  test("the audit lists each section's reason, changes and breaks, from every worker", async () => {
    const values = ["a", "b", "a", "a", "c"]
    const { registry, other, session, clock } = setUp(
      { name: "git", cacheBreak: "the tree changes", compute: () => values.shift() },
      { name: "memory", compute: counter() },
    )
    for (const worker of [registry, other, registry, other]) {
      clock.now++
      await read(worker, "s")
    }
    clock.now++
    await session.clear()
    await read(registry, "s")
    await other.flush()
    const report = await registry.audit()
    expect(report).toMatchObject({
      calls: 5,
      breaks: [{ cause: "section", section: "git", reason: "the tree changes", lostTokens: null, costUsd: null }, {}],
    })
    expect(report.sections).toMatchObject([
      { name: "git", reason: "the tree changes", changes: 3, breaks: 2 },
      { name: "memory", changes: 1, breaks: 0 },
    ])
    expect(await session.audit()).toEqual(report)
    expect((await registry.audit({ prefix: "other" })).calls).toBe(0)
    expect((await registry.audit({ since: new Date(clock.now) })).calls).toBe(1)
  })
})
