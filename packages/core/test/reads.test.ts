import { Scope } from "effect"
import { expect, test } from "vitest"
import { createRegistry, memoryStore } from "warmline"
import { settingsOf } from "../src/registry/options.ts"
import { run } from "../src/registry/run.ts"
import { buildServices } from "../src/registry/services.ts"
import { sessionRef } from "../src/session/session-id.ts"
import { cluster, counter, read } from "./support.ts"

const space = { name: "test", sessionTtl: 1e9, now: () => 1_000 }
const baseline = (id) => ({ type: "baseline", id, blocks: [], values: [], tagSuffix: "" })

test("nothing that only reads creates a session", async () => {
  const { worker, store } = cluster()
  const registry = worker([{ name: "v", cacheBreak: "time", compute: counter() }])
  await read(registry, "s")
  await worker([]).erase("s")
  const session = registry.session("s")
  expect(await session.inspect()).toEqual([])
  await Promise.all([session.audit(), registry.audit(), session.fork("child")])
  expect(store.sessions(space, "")).toEqual(["s/child/"])
})

test("clears are counted apart from compactions, even when they race, and a fork has the count", async () => {
  const { worker, store } = cluster()
  const commit = async (...args) => store.commit(...args)
  const open = async (...args) => store.open(...args)
  const session = worker([], { store: { ...store, open, commit } }).session("s")
  await Promise.all([session.compact(), session.clear()])
  await session.compact()
  await session.fork("child")
  expect(store.peek(space, "s/child/").memo.clears).toBe(1)
})

test("a store without some methods is refused by their names", () => {
  const store = { ...memoryStore(), peek: undefined, replaceLog: undefined }
  expect(() => createRegistry({ name: "a", store })).toThrow(/lacks these methods: peek, replaceLog/)
})

test("a replaced log starts a new ledger with the unwritten items, and a late reply does not undo that", async () => {
  const store = memoryStore()
  const held = []
  const open = (...args) => {
    const opened = store.open(...args)
    return new Promise((resolve) => held.push(() => resolve(opened)))
  }
  const settings = settingsOf({ name: "test", store: { ...store, open } }, space)
  const { sessions } = await run(Scope.provide(buildServices(settings), Scope.makeUnsafe()))
  const visit = () => run(sessions.open(sessionRef("s"), true))
  const first = visit()
  held.pop()()
  const { cached } = await first
  cached.ledger.unwritten.push(baseline("unwritten"))
  store.append(space, "s/", cached.incarnationId, [baseline("old")])
  const { cursor } = store.open(space, "s/", { epoch: "", cursor: "" }).log
  const early = visit()
  store.replaceLog(space, "s/", cached.incarnationId, cursor, [baseline("new")])
  const late = visit()
  held.pop()()
  await late
  held.pop()()
  await early
  expect(["old", "new", "unwritten"].filter((id) => cached.ledger.baseline(id))).toEqual(["new", "unwritten"])
  expect(cached.ledger.unwritten).toHaveLength(1)
})

const checkpoint = { type: "checkpoint", id: "c", conversation: "c", history: "", baseline: "parent", cache: { at: 0 } }

/** A session with a log, on a store whose write number `failing` of a fork fails, before or after it lands. */
async function forkThatFailed(failing, lands) {
  const { worker, store } = cluster()
  let writes = -Infinity
  const flaky =
    (method) =>
    (...args) => {
      if (++writes !== failing) return store[method](...args)
      if (lands) store[method](...args)
      throw new Error("connection lost")
    }
  const registry = worker([{ name: "a", compute: counter() }], {
    store: { ...store, commit: flaky("commit"), append: flaky("append") },
  })
  await read(registry, "s")
  store.append(space, "s/", store.peek(space, "s/").incarnationId, [baseline("parent"), checkpoint])
  writes = 0
  await expect(registry.session("s").fork("child")).rejects.toMatchObject({ _tag: "StoreError" })
  const child = async () => [
    await read(registry, ["s", "child"]),
    store.peek(space, "s/child/", { log: true }).items[0]?.id,
  ]
  return { session: registry.session("s"), child }
}

const failures = [1, 2, 3].flatMap((write) => [false, true].map((lands) => [write, lands]))

test.each(failures)("a fork whose write %i fails (landed: %s) can be tried again", async (write, lands) => {
  const { session, child } = await forkThatFailed(write, lands)
  await session.fork("child")
  expect(await child()).toEqual([{ a: "1" }, "parent"])
  await expect(session.fork("child")).rejects.toMatchObject({ _tag: "SessionExistsError" })
})

test.each(failures)("a fork whose write %i fails (landed: %s) is whole or absent", async (write, lands) => {
  const { child } = await forkThatFailed(write, lands)
  expect(await child()).toEqual(write === 3 && lands ? [{ a: "1" }, "parent"] : [{ a: "2" }, undefined])
})
