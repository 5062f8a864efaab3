import { execFile } from "node:child_process"
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { startCluster, startRedis } from "@warmline/test-support/redis-server"
import { afterAll, describe, expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"
import { createSimulator } from "warmline/testing"

const folder = mkdtempSync(join(tmpdir(), "warmline-"))
afterAll(() => rmSync(folder, { recursive: true }))

function sessions(...args) {
  return new Promise((resolve) => {
    const main = join(import.meta.dirname, "../src/main.ts")
    execFile(process.execPath, [main, "sessions", ...args], (error, out, err) =>
      resolve({ code: error?.code ?? 0, out, err }),
    )
  })
}

const json = async (...args) => JSON.parse((await sessions(...args, "--json")).out)

async function fill(store, name = "support") {
  const registry = createRegistry({ name, store, sessionTtl: "30 days" })
  let computes = 0
  registry.register({ name: "memory", compute: () => `private \u001b[31m${++computes}` })
  for (const id of [
    ["acme", "ann", "1"],
    ["acme", "ann", "two \u001b[2J"],
    ["acme", "bob", "1"],
  ]) {
    await registry.session(id).resolve()
  }
  await registry.flush()
  onTestFinished(() => registry.close())
  return registry
}

const places = {
  SQLite: async () => ({ location: join(folder, "all.db"), store: sqliteStore(join(folder, "all.db")) }),
  async Redis() {
    const server = await startRedis({ args: ["--requirepass", "hunter/2"] })
    onTestFinished(() => server.stop())
    const store = redisStore(server.client({ password: "hunter/2", keyPrefix: "app:", db: 2 }))
    return { location: `redis://:hunter%2F2@127.0.0.1:${server.port}/2?keyPrefix=app:`, store }
  },
  async Cluster() {
    const cluster = await startCluster()
    onTestFinished(() => cluster.stop())
    return {
      location: `${cluster.nodes[1].url}?keyPrefix=app:`,
      store: redisStore(cluster.client({ keyPrefix: "app:" })),
    }
  },
}

test.each(Object.keys(places))("lists, inspects, clears and erases in %s", async (place) => {
  const { location, store } = await places[place]()
  const registry = await fill(store)

  const listed = await sessions("list", location, "acme", "ann")
  expect(listed.out).toMatch(/acme ann 1 +1 +0 +1 +(30d|29d 23h)/)
  expect(listed.out).toContain("2 session(s) in support.")
  expect(listed.out).not.toContain("\u001b")

  expect((await sessions("clear", location, "acme", "ann", "1")).code).toBe(0)
  const inspected = await json("inspect", location, "acme", "ann", "1")
  expect(inspected.sections).toMatchObject([{ name: "memory", tier: "session", why: "new", cleared: true }])
  expect(inspected.expiresIn).toBeGreaterThan(29 * 86_400_000)
  expect(JSON.stringify(inspected)).not.toContain("private")
  expect((await registry.session(["acme", "ann", "1"]).resolve()).sections[0].text).toMatch(/4$/)

  expect(await json("erase", location, "acme", "ann")).toEqual({ registry: "support", erased: 2 })
  expect(await store.sessions({ name: "support", now: Date.now }, "")).toEqual(["acme/bob/1/"])
})

describe("in a file with two registries", () => {
  test("asks which, and neither creates a session nor lets its text drive the terminal", async () => {
    const path = join(folder, "two.db")
    await fill(sqliteStore(path), "one")
    await fill(sqliteStore(path), "two")
    expect(await sessions("list", path)).toMatchObject({
      code: 2,
      err: expect.stringContaining("--registry: one, two"),
    })
    const missing = await sessions("clear", path, "nobody", "--registry", "two")
    expect(missing).toMatchObject({ code: 2, err: expect.stringContaining("There is no session nobody") })
    expect(await json("list", path, "--registry", "two", "--limit", "1")).toMatchObject({ total: 3, sessions: [{}] })
    const { out } = await sessions("inspect", path, "acme", "bob", "1", "--registry", "two", "--text")
    expect(out).toContain("private \\u001b[31m3")
  })
})

test("--told and session.told() show what each request held, and create nothing", async () => {
  const path = join(folder, "told.db")
  const store = sqliteStore(path)
  const registry = createRegistry({ name: "support", store })
  onTestFinished(() => registry.close())
  let plan = "Free plan"
  registry.register({ name: "plan", refreshOn: ["upgrade"], compute: () => plan })
  const [session, simulator, messages] = [registry.session("chat"), createSimulator(), []]
  expect([await session.told(), await store.sessions({ name: "support", now: Date.now }, "")]).toEqual([[], []])
  for (const content of ["One", "Two", "Three"]) {
    messages.push({ role: "user", content })
    const call = await prepare(session, {}, { model: "claude-opus-4-8", max_tokens: 9, messages })
    const reply = simulator.send(call.params)
    await call.settle(reply)
    messages.push({ role: "assistant", content: reply.content })
    if (content !== "One") continue
    plan = "Gold plan \u001b[2J"
    await session.emit("upgrade")
  }

  const turns = await session.told()
  expect(turns.map(({ notes }) => notes.map(({ isNew }) => isNew))).toEqual([[], [true], [false]])
  const { system, messages: sent } = simulator.calls[1].request
  expect(turns[1].baseline.map(({ text }) => text)).toEqual(system.map(({ text }) => text))
  expect(JSON.stringify(sent)).toContain(JSON.stringify(turns[1].notes[0].text))
  expect(await json("inspect", path, "chat", "--told", "2")).toMatchObject({
    turns: 3,
    told: JSON.parse(JSON.stringify(turns[1])),
  })
  const { out } = await sessions("inspect", path, "chat", "--told")
  expect(out).toMatch(
    /turn 3 of 3.*Free plan.*--- note after message 3.*computed because: .*upgrade.*Gold plan \\u001b/s,
  )
  expect(await sessions("inspect", path, "chat", "--told", "4")).toMatchObject({
    code: 2,
    err: expect.stringContaining("turns 1 to 3"),
  })
})

test("creates no file, and leaves alone one that is not a store", async () => {
  const [absent, notes] = [join(folder, "absent.db"), join(folder, "notes.txt")]
  writeFileSync(notes, "some notes")
  expect(await sessions("list", absent)).toMatchObject({ code: 2, err: expect.stringContaining("There is no store") })
  expect(await sessions("list", notes)).toMatchObject({ code: 2, err: expect.stringContaining("not a database") })
  expect([existsSync(absent), readFileSync(notes, "utf8")]).toEqual([false, "some notes"])
})

test("never prints a password", async () => {
  const server = await startRedis({ args: ["--requirepass", "right"] })
  onTestFinished(() => server.stop())
  const at = `127.0.0.1:${server.port}`
  const attempts = [
    [["list", `redis://:hunter2@${at}`], "WRONGPASS"],
    [["list", `redis://${at}?password=hunter2`], "WRONGPASS"],
    [["list", `redis://:hunter2/x@${at}`], "not valid"],
    [["list", `redis://hunter2#x@${at}`], "not valid"],
    [["list", `default:hunter2@${at}`], "no store"],
    [["list", `valkey://:hunter2@${at}`], "no store"],
    [[`redis://:hunter2@${at}`], "unknown command"],
    [["list", `--store=redis://:hunter2@${at}`], "unknown option"],
  ]
  for (const [args, reason] of attempts) {
    const { code, out, err } = await sessions(...args)
    expect([code, err]).toEqual([2, expect.stringContaining(reason)])
    expect(out + err).not.toContain("hunter2")
  }
})
