import { execFileSync } from "node:child_process"
import { storeMethods } from "@warmline/store"
import { afterEach, describe, expect, test, vi } from "vitest"
import { createRegistry, memoryStore } from "warmline"
import { cluster, counter, gated, read, remoteStore, texts } from "./support.ts"

afterEach(() => vi.useRealTimers())

const tagged = (_tag, ...words) => expect.objectContaining({ _tag, message: expect.stringMatching(words.join(".*")) })

describe("a compute that fails", () => {
  const flaky = (onError) => {
    const state = { broken: false, count: counter() }
    const compute = async () => (state.broken ? Promise.reject(new Error("backend down")) : state.count())
    const world = cluster()
    return {
      ...world,
      state,
      session: world.worker([{ name: "memory", uses: ["user"], compute, onError }]).session("s"),
    }
  }
  const ann = { user: "ann" }

  test.each([
    ["keep", { memory: "1" }],
    ["omit", {}],
  ])("with onError %s is reported, and tried again on the next turn", async (onError, expected) => {
    const { state, session, errors } = flaky(onError)
    await session.resolve(ann)
    await session.clear()
    state.broken = true
    const resolved = await session.resolve(ann)
    expect(texts(resolved)).toEqual(expected)
    expect(resolved).toMatchObject({ degraded: true, errors: [tagged("ComputeError", "memory", "backend down")] })
    expect(errors).toEqual(resolved.errors)
    state.broken = false
    expect(await session.resolve(ann)).toMatchObject({ degraded: false, sections: [{ text: "2" }] })
  })

  test("fails the turn by default, and is not memoized", async () => {
    const { state, session } = flaky()
    state.broken = true
    await expect(session.resolve(ann)).rejects.toMatchObject({
      section: "memory",
      reason: "threw",
      cause: { message: "backend down" },
    })
    state.broken = false
    expect(texts(await session.resolve(ann))).toEqual({ memory: "1" })
  })

  test("fails the turn at once, and aborts slower computes", async () => {
    const [slow, failing] = [gated(), gated()]
    const turn = read(
      cluster().worker([
        { name: "a", compute: slow },
        { name: "b", compute: failing },
      ]),
      "s",
    )
    failing.runs[0].reject(new Error("no"))
    await expect(turn).rejects.toMatchObject({ section: "b" })
    expect(slow.runs[0].signal.aborted).toBe(true)
  })

  test("keeps no private value in an outage, when the session may have been erased", async () => {
    const { worker, store } = cluster(remoteStore())
    const compute = () => (store.down ? Promise.reject(new Error("no")) : "good")
    const registry = worker([
      { name: "private", onError: "keep", compute },
      { name: "shared", shared: true, onError: "keep", compute },
    ])
    await read(registry, "s")
    await worker([]).erase("s")
    store.down = true
    expect(await read(registry, "s")).toEqual({ shared: "good" })
  })

  test("never keeps a value that was computed for other inputs", async () => {
    const { state, session } = flaky("keep")
    await session.resolve(ann)
    state.broken = true
    await expect(session.resolve({ user: "bob" })).rejects.toEqual(tagged("ComputeError"))
  })

  test("by running out of time has its signal aborted", async () => {
    vi.useFakeTimers()
    const compute = gated()
    const turn = read(cluster().worker([{ name: "slow", compute }]), "s").catch((error) => error)
    await vi.advanceTimersByTimeAsync(9_999)
    expect(compute.runs[0].signal.aborted).toBe(false)
    await vi.advanceTimersByTimeAsync(1)
    expect([await turn, compute.runs[0].signal.aborted]).toEqual([tagged("ComputeError", "slow", "10000 ms"), true])
  })

  test.each([
    [undefined, "wrong-type"],
    [42, "wrong-type"],
    [["a"], "wrong-type"],
    ["é".repeat(524_289), "too-large"],
  ])("by returning what is not a section's text stores nothing (%#)", async (value, reason) => {
    const session = cluster()
      .worker([
        { name: "fine", text: "a" },
        { name: "bad", onError: "omit", compute: async () => value },
      ])
      .session("s")
    await expect(session.resolve()).rejects.toMatchObject({ _tag: "ComputeError", section: "bad", reason })
    expect(await session.inspect()).toEqual([])
  })
})

describe("bad input", () => {
  const compute = () => ""
  test.each([
    [{ name: "taken", text: "" }, "taken.*already registered"],
    [{ name: " ", text: "" }, "not blank"],
    [{ name: "x" }, "either `text` or `compute`"],
    [{ name: "x", text: "", compute }, "either `text` or `compute`"],
    [{ name: "x", compute, cacheBreak: true }, "written reason"],
    [{ name: "x", compute, cacheBreak: " " }, "written reason"],
    [{ name: "x", compute, cacheBreak: "why", shared: true }, "cannot be shared"],
    [{ name: "x", compute, maxAge: "soon" }, "duration.*maxAge"],
    [{ name: "x", compute, version: 1.5 }, "version"],
    [{ name: "x", compute, refreshon: [] }, "refreshon"],
    [{ name: "x", text: "a".repeat(1_048_577) }, "over 1 MB"],
    [undefined, "unnamed"],
  ])("a section is refused (%#)", (section, words) => {
    const registry = cluster().worker([{ name: "taken", text: "a" }])
    expect(() => registry.register(section)).toThrow(tagged("InvalidSectionError", words))
    expect(registry.sections()).toHaveLength(1)
  })

  test("section 2,001 is refused", () => {
    const registry = cluster().worker(Array.from({ length: 2_000 }, (_, index) => ({ name: `s${index}`, text: "a" })))
    expect(() => registry.register({ name: "extra", text: "a" })).toThrow(
      tagged("InvalidSectionError", "extra", "2000"),
    )
  })

  test.each([[""], [[]], [["a", ""]], [["a", undefined]], [undefined], [7], ["a".repeat(5_000)]])(
    "an id is refused (%#)",
    async (id) => {
      const registry = cluster().worker([])
      expect(() => registry.session(id)).toThrow(tagged("InvalidInputError", "session id"))
      await expect(registry.erase(id)).rejects.toEqual(tagged("InvalidInputError", "session id"))
    },
  )

  test("unknown names and unusable contexts are refused before the store is touched", async () => {
    const { worker, store } = cluster(remoteStore())
    const registry = worker([{ name: "policy", uses: ["tenant"], compute }])
    const session = registry.session("s")
    for (const [call, error] of [
      [() => session.resolve({}), tagged("InvalidInputError", "policy", "tenant", "undefined", "tenant\\?")],
      [() => session.resolve({ tenant: new Date() }), tagged("InvalidInputError", "policy", "Date")],
      [() => session.resolve({ tenant: "a" }, { turn: "" }), tagged("InvalidInputError", "turn id")],
      [() => session.invalidate("polcy"), tagged("UnknownSectionError", "polcy", "policy")],
      [() => session.emit(""), tagged("InvalidInputError", "event")],
      [() => session.fork(""), tagged("InvalidInputError", "session id")],
      [() => registry.invalidate("polcy"), tagged("UnknownSectionError", "polcy")],
      [() => registry.invalidate("policy", { user: "a" }), tagged("InvalidInputError", "tenant")],
      [() => registry.invalidate("policy", { tenant: undefined }), tagged("InvalidInputError", "undefined")],
    ]) {
      await expect(call()).rejects.toEqual(error)
    }
    expect(store.calls).toEqual([])
  })

  test.each([
    {},
    { name: "a", sessionTtl: -1 },
    { name: "a", store: {} },
    { name: "a", models: { x: { minimum: "1" } } },
  ])("options are refused (%#)", (options) =>
    expect(() => createRegistry(options)).toThrow(tagged("InvalidInputError", "options")),
  )

  test("a closed registry says so, and closing twice is fine", async () => {
    const registry = cluster().worker([])
    await registry.close()
    await registry.close()
    await expect(read(registry, "s")).rejects.toEqual(tagged("ClosedError"))
  })
})

describe("a store that is down", () => {
  test("gives fresh values marked degraded, refuses resets, and is used again when it is back", async () => {
    const { worker, store } = cluster(remoteStore())
    const registry = worker([{ name: "a", compute: counter() }])
    const session = registry.session("s")
    await session.resolve()
    store.down = true
    expect(await session.resolve()).toMatchObject({
      degraded: true,
      sections: [{ text: "2" }],
      errors: [{ _tag: "StoreError" }],
    })
    for (const call of [
      () => session.clear(),
      () => session.end(),
      () => registry.invalidate("a"),
      () => registry.erase("s"),
    ]) {
      await expect(call()).rejects.toEqual(tagged("StoreError", "connection refused"))
    }
    store.down = false
    expect(await session.resolve()).toMatchObject({ degraded: false, sections: [{ text: "1" }] })
  })

  test.each(["open", "shared", "share", "commit"])("fails the turn at %s, if asked to", async (method) => {
    const store = { ...memoryStore(), [method]: () => Promise.reject(new Error("no")) }
    const registry = cluster(store).worker([{ name: "a", shared: true, compute: counter() }], { onStoreError: "fail" })
    await expect(read(registry, "s")).rejects.toEqual(tagged("StoreError"))
  })

  test.each(["open", "shared", "share", "commit"])("and hangs at %s delays a turn by one second", async (method) => {
    vi.useFakeTimers()
    const store = { ...memoryStore(), [method]: () => new Promise(() => {}) }
    let resolved = {}
    cluster(store)
      .worker([{ name: "a", shared: true, compute: counter() }])
      .session("s")
      .resolve()
      .then((given) => (resolved = given))
    await vi.advanceTimersByTimeAsync(1_010)
    expect(resolved).toMatchObject({ degraded: true, sections: [{ text: "1" }] })
  })
})

test("a store whose answers are lazy thenables memoizes, and each is run once", async () => {
  const inner = memoryStore()
  let [made, ran] = [0, 0]
  const lazy =
    (method) =>
    (...args) => {
      made++
      const start = () => Promise.resolve(++ran).then(() => inner[method](...args))
      // biome-ignore lint/suspicious/noThenProperty: a query builder's result has this shape
      return { then: (...handlers) => start().then(...handlers) }
    }
  const store = Object.fromEntries(storeMethods.map((method) => [method, lazy(method)]))
  const registry = cluster(store).worker([{ name: "a", shared: true, compute: counter() }])
  expect([await read(registry, "s"), await read(registry, "s")]).toEqual([{ a: "1" }, { a: "1" }])
  await registry.flush()
  expect(ran).toBe(made)
})

test("a sink that throws or rejects fails no turn", async () => {
  for (const onRecord of [() => JSON.parse("{"), () => Promise.reject(new Error("no"))]) {
    const { worker, errors } = cluster()
    expect(await read(worker([{ name: "a", text: "a" }], { onRecord }), "s")).toEqual({ a: "a" })
    expect(errors).toHaveLength(1)
  }
})

describe("the memory store", () => {
  test.each([{ maxSessions: 3 }, { maxBytes: 360_000 }])("drops the sessions idle longest past %j", async (bounds) => {
    const count = counter()
    const registry = cluster(memoryStore(bounds)).worker([{ name: "a", compute: () => count().padEnd(100_000) }])
    const values = []
    for (const id of "abcadab") values.push(Number((await read(registry, id)).a))
    expect(values).toEqual([1, 2, 3, 1, 4, 1, 5])
  })

  test("counts shared text once", async () => {
    const compute = counter()
    const registry = cluster(memoryStore({ maxBytes: 1_000_000 })).worker([
      { name: "big", text: "a".repeat(100_000) },
      { name: "a", compute },
    ])
    for (let turn = 0; turn < 200; turn++) await read(registry, `s${turn % 100}`)
    expect(compute.calls).toBe(100)
  })

  test("holds nothing that keeps a process alive", () => {
    const program = `
      import { createRegistry } from ${JSON.stringify(new URL("../src/registry/promise.ts", import.meta.url).href)}
      const registry = createRegistry({ name: "exit" })
      registry.register({ name: "a", cacheBreak: "time", timeout: "1 hour", compute: () => new Promise((done) => setImmediate(done, "a")) })
      for (const turn of [1, 2]) await registry.session("s").resolve()
      console.log(process.getActiveResourcesInfo().includes("Timeout"))`
    expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" })).toBe("false\n")
  })
})
