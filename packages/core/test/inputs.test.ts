import { Effect } from "effect"
import { describe, expect, test } from "vitest"
import { prepare } from "warmline/anthropic"
import { inputsDigest } from "../src/memo/inputs.ts"
import { cluster, counter, read, remoteStore, tick } from "./support.ts"

describe("uses", () => {
  const counting = (uses) => cluster(remoteStore()).worker([{ name: "a", uses, compute: counter() }])

  test("compares arrays and objects by content, whatever the order of keys", async () => {
    const registry = counting(["x"])
    const count = async (x) => (await read(registry, "s", { x })).a
    expect(await count({ a: [1, { b: null, c: 2n }], d: "" })).toBe("1")
    expect(await count({ d: "", e: undefined, a: [1, { c: 2n, b: null }] })).toBe("1")
    const distinct = [
      [1],
      ["1"],
      [1n],
      ["number 1"],
      { 0: 1 },
      [],
      {},
      "{}",
      [[]],
      [null],
      [Number.NaN],
      [1, 2],
      [2, 1],
    ]
    distinct.push(JSON.parse('{"__proto__":1}'), JSON.parse('{"__proto__":2}'), ["\ud800"], ["\ud801"])
    expect(new Set(distinct.map((x) => inputsDigest(["x"], { x }))).size).toBe(distinct.length)
    for (const [at, x] of distinct.entries()) expect(await count(x)).toBe(String(at + 2))
  })

  test("sees a value as it was at the call, whoever changes it afterwards", async () => {
    const registry = cluster(remoteStore()).worker([
      { name: "a", uses: ["tags"], compute: ({ tags }) => tags.pop() },
      { name: "b", uses: ["tags"], compute: ({ tags }) => tags.join() },
    ])
    const tags = ["x", "y"]
    const turn = read(registry, "s", { tags })
    tags.push("z")
    expect([await turn, await read(registry, "s", { tags })]).toEqual([
      { a: "y", b: "x,y" },
      { a: "z", b: "x,y,z" },
    ])
  })

  test("lets an optional key be undefined, in invalidate too", async () => {
    const registry = counting(["team", "locale?"])
    const both = async () => [
      (await read(registry, "s", { team: { id: 1, org: 2 } })).a,
      (await read(registry, "t", { team: { id: 1, org: 2 }, locale: null })).a,
    ]
    expect([await both(), await both()]).toEqual([
      ["1", "2"],
      ["1", "2"],
    ])
    await registry.invalidate("a", { locale: undefined })
    await registry.invalidate("a", { team: { id: 2 } })
    expect(await both()).toEqual(["3", "2"])
    await registry.invalidate("a", { team: { org: 2, id: 1 } })
    expect(await both()).toEqual(["4", "5"])
    expect(registry.sections()[0].uses).toEqual(["locale", "team"])
    registry.register({ name: "strict", uses: ["locale"], compute: counter() })
    await expect(both()).rejects.toThrow(/"strict" uses "locale".*"locale\?"/)
  })

  const cycle = []
  cycle.push({ cycle })
  const nest = (levels, wrap) => Array.from({ length: levels }).reduce(wrap, 1)
  test.each([
    ["holds a cycle", cycle],
    ["instance of Map", { a: new Map() }],
    ["holds a function", [() => {}]],
    ["holds undefined", [undefined]],
    ["32 levels", nest(100_000, (inner) => [inner])],
    ["10000 values", nest(30, (inner) => [inner, inner])],
    ["1048576 characters", ["a".repeat(1_048_577)]],
  ])("refuses a value: %s", async (words, x) => {
    const registry = counting(["x"])
    await expect(read(registry, "s", { x })).rejects.toThrow(words)
    await expect(registry.invalidate("a", { x })).rejects.toThrow(words)
  })
})

describe.each([
  ["at once", (inner) => inner()],
  ["after an await", (inner) => tick().then(inner)],
  ["in an effect", (inner) => Effect.andThen(Effect.sleep(1), Effect.promise(inner))],
])("a turn that a compute starts %s", (_, start) => {
  const nesting = (inner, settings) => {
    const compute = () => start(async () => JSON.stringify(await inner(registry)))
    const registry = cluster().worker([{ name: "a", compute, ...settings }])
    return registry
  }

  test.each([
    (registry) => read(registry, "s"),
    (registry) => prepare(registry.session("s"), {}, { model: "m", messages: [{ role: "user", content: "Hi" }] }),
  ])("is refused in the same session (%#)", async (inner) => {
    await expect(read(nesting(inner), "s")).rejects.toThrow(/"a" started a turn of its own session/)
  })

  test("works in another session or registry", async () => {
    const other = cluster().worker([{ name: "b", text: "b" }])
    let depth = 0
    const registry = nesting((own) => (depth++ ? read(other, "s") : read(own, "t")))
    expect(JSON.parse(JSON.parse((await read(registry, "s")).a).a)).toEqual({ b: "b" })
  })

  test.each([{}, { shared: true }])("is refused if the recursion has no end: %j", async (settings) => {
    const next = counter()
    await expect(
      read(
        nesting((own) => read(own, next()), settings),
        "s",
      ),
    ).rejects.toThrow(/End the recursion/)
    await expect(nesting((own) => own.preview(), settings).preview()).rejects.toThrow(/End the recursion/)
  })
})

test("work that a finished compute left behind may use its session", async () => {
  let later = null
  const compute = () => {
    later = tick().then(() => read(registry, "s"))
    return "text"
  }
  const registry = cluster().worker([{ name: "a", compute }])
  expect([await read(registry, "s"), await later]).toEqual([{ a: "text" }, { a: "text" }])
})
