import { DatabaseSync } from "node:sqlite"
import { startRedis } from "@warmline/test-support/redis-server"
import { scratchFile } from "@warmline/test-support/scratch"
import * as fc from "fast-check"
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest"
import { pack, unpack } from "../src/encoded/codec.ts"
import { redisStore } from "../src/redis/store.ts"
import { sqliteStore } from "../src/sqlite/store.ts"
import { agent, cold, space } from "./samples.ts"

let server = null
beforeAll(async () => {
  server = await startRedis()
  vi.spyOn(process, "emitWarning").mockImplementation(() => {})
})
afterAll(() => server.stop())

const fuzzing = { seed: 1, numRuns: Number(process.env.WARMLINE_FUZZ_RUNS ?? 250) }
vi.setConfig({ testTimeout: fuzzing.numRuns * 240 })
const session = "warmline:agent/s/chat/"
const only = async (pattern) => (await server.admin.keys(`warmline:agent/${pattern}`))[0]

/** Each gives a way to connect, to start again, to see everything, and to rewrite one stored thing of each kind. */
const places = {
  Redis() {
    const { admin } = server
    const client = server.client()
    const field = (key, name) => async (change) => {
      const [at, found] = [await key(), name ?? (await admin.hkeys(session)).find((name) => name.startsWith("t:"))]
      await admin.hset(at, found, change(await admin.hget(at, found)))
    }
    return {
      connect: () => redisStore(client),
      empty: () => admin.flushall(),
      upgrade: () => admin.hset(session, "format", 3),
      snapshot: () => admin.hgetall(session),
      memo: field(() => session, "memo"),
      "private text": field(() => session),
      "log item": field(() => session, "l:1"),
      record: field(() => session, "r:1"),
      "shared entry": field(() => only("e/*"), "entry"),
      "shared text": async (change) => admin.set(await only("t/*"), change("policy 1"), "KEEPTTL"),
    }
  },
  SQLite() {
    const path = scratchFile()
    const db = new DatabaseSync(path)
    const column = (table, name) => (change) => {
      const old = db.prepare(`SELECT CAST(${name} AS TEXT) AS old FROM ${table}`).get().old
      db.prepare(`UPDATE ${table} SET ${name} = ?`).run(name === "text" ? Buffer.from(change(old)) : change(old))
    }
    onTestFinished(() => db.close())
    return {
      connect: () => sqliteStore(path),
      empty: () => db.exec("DELETE FROM sessions; DELETE FROM shared_entries; DELETE FROM shared_texts"),
      upgrade: () => db.exec("PRAGMA user_version = 3"),
      snapshot: () => db.prepare("SELECT * FROM sessions").all(),
      memo: column("sessions", "memo"),
      "private text": column("private_texts", "text"),
      "log item": column("log", "value"),
      record: column("records", "value"),
      "shared entry": column("shared_entries", "entry"),
      "shared text": column("shared_texts", "text"),
    }
  },
}

async function fill(place) {
  const store = place.connect()
  await agent(store).turn()
  const { state } = await store.open(space, "chat/", cold)
  const values = state.memo.entries
  const blocks = values.map(({ section, text, digest }) => ({ tier: section.tier, text, digest }))
  await store.append(space, "chat/", state.incarnationId, [
    { type: "baseline", id: "b", blocks, values, tagSuffix: "-0" },
  ])
  await store.close()
}

/** Replaces or deletes a value somewhere in packed JSON, and packs it again, so that only its shape gives it away. */
function graft(packed, path, value) {
  const root = { value: unpack(packed, () => true) }
  let [parent, key] = [root, "value"]
  for (const step of path) {
    const keys = typeof parent[key] === "object" ? Object.keys(parent[key] ?? {}) : []
    if (keys.length > 0) [parent, key] = [parent[key], keys[step % keys.length]]
  }
  parent[key] = value
  return pack(root.value ?? [])
}

function splice(old, at, cut, text) {
  return old.slice(0, at % old.length) + text + old.slice((at % old.length) + cut)
}

const anyJson = fc.option(fc.jsonValue(), { nil: undefined })
const damage = fc.oneof(
  fc.tuple(fc.constant(splice), fc.nat(), fc.constantFrom(0, 1, 2, 9999), fc.string({ unit: "binary", maxLength: 3 })),
  fc.tuple(fc.constant(splice), fc.nat(), fc.constantFrom(0, 1), fc.string({ maxLength: 1 })),
  fc.tuple(fc.constant(graft), fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), anyJson),
)

describe.each(Object.keys(places))("%s", (name) => {
  const setUp = async () => {
    await server.admin.flushall()
    const place = places[name]()
    await fill(place)
    return place
  }

  test.each([
    ["memo", { memory: "memory 2" }],
    ["private text", { memory: "memory 2", policy: "policy 1" }],
    ["shared text", { memory: "memory 1", policy: "policy 2" }],
  ])("a corrupt %s is reported once and recomputed", async (kind, expected) => {
    const place = await setUp()
    await place[kind](() => "garbage")
    const [second, third] = [2, 3].map((edition) => agent(place.connect(), edition))
    expect(await second.turn()).toMatchObject({ ...expected, degraded: false })
    expect(second.errors).toMatchObject([{ reason: "corrupt" }])
    expect(await third.turn()).toMatchObject(expected)
    expect(third.errors).toEqual([])
  })

  test("a corrupt shared text that computes the same again is repaired", async () => {
    const place = await setUp()
    await place["shared text"](() => "garbage")
    await agent(place.connect()).turn()
    const { turn, errors } = agent(place.connect(), 2)
    expect([await turn(), errors]).toEqual([{ policy: "policy 1", memory: "memory 1", degraded: false }, []])
  })

  test("a corrupt shared entry gives way, and a corrupt log item or record is left out and reported", async () => {
    const place = await setUp()
    for (const kind of ["shared entry", "log item", "record"]) await place[kind](() => "{}")
    const store = place.connect()
    expect((await agent(store, 2).turn("second")).policy).toBe("policy 2")
    expect((await agent(place.connect(), 3).turn("third")).policy).toBe("policy 2")
    expect(await store.open(space, "chat/", cold)).toMatchObject({
      log: { items: [] },
      corrupt: expect.stringContaining("ledger"),
    })
    expect(await store.records(space, "chat/")).toEqual([])
    expect(process.emitWarning).toHaveBeenLastCalledWith(expect.stringContaining("1 unreadable"), expect.anything())
  })

  test("a newer format is left alone, with an error that says to upgrade", async () => {
    const place = await setUp()
    await place.record((old) => pack({ ...unpack(old, () => true), format: 3 }))
    const { registry, turn, errors } = agent(place.connect(), 2)
    const newer = { reason: "newer-format", message: expect.stringMatching(/format 3.*Upgrade warmline/) }
    await expect(registry.audit()).rejects.toMatchObject(newer)
    await place.upgrade()
    const before = await place.snapshot()
    expect(await turn()).toEqual({ policy: "policy 2", memory: "memory 2", degraded: true })
    expect(errors[0]).toMatchObject(newer)
    await expect(registry.session("chat").clear()).rejects.toMatchObject(newer)
    await expect(registry.erase("chat")).rejects.toMatchObject(newer)
    expect(await place.snapshot()).toEqual(before)
  })

  test("no generated damage fails a turn or an audit, or puts other text in a prompt", async () => {
    const place = await setUp()
    const kinds = fc.constantFrom("memo", "private text", "log item", "record", "shared entry", "shared text")
    const check = async (kind, [change, ...how]) => {
      await place.empty()
      await fill(place)
      await place[kind]((old) => change(old, ...how))
      const store = place.connect()
      const { registry, turn } = agent(store)
      for (const id of ["chat", "new"]) {
        const { degraded, ...texts } = await turn(id)
        expect(degraded).toBe(false)
        // A graft may make a valid record, such as one with a section from other code.
        if (change === splice) expect(texts).toEqual({ policy: "policy 1", memory: "memory 1" })
        for (const text of Object.values(texts)) expect(text).toMatch(/^(policy|memory) 1$/)
      }
      const { log } = await store.open(space, "chat/", cold)
      for (const { text } of log.items.flatMap(({ values }) => values)) {
        expect([null, "policy 1", "memory 1"]).toContain(text)
      }
      await registry.audit().catch((error) => expect(error.reason).toBe("newer-format"))
      await registry.close()
    }
    await fc.assert(fc.asyncProperty(kinds, damage, check), fuzzing)
  })
})

test("Redis: no damage to a key's type or bookkeeping fails a turn or outlasts it", async () => {
  const { admin } = server
  const place = places.Redis()
  const junk = fc.oneof(fc.string(), fc.constantFrom("-1", "1.5", "99999999999", "1e99", "nan", ""))
  const fields = fc.constantFrom(
    "format",
    "life",
    "stamp",
    "revision",
    "log",
    "records",
    "ttl",
    "texts",
    "pins",
    "memo",
  )
  const harm = fc.oneof(
    fc.tuple(fields, junk).map(
      ([field, value]) =>
        () =>
          admin.hset(session, field, value),
    ),
    fields.map((field) => () => admin.hdel(session, field)),
    fc.tuple(fc.integer({ min: -5, max: 5 }), junk).map((member) => () => admin.zadd("warmline:agent/i", ...member)),
    fc.constantFrom("i", "s/*", "e/*", "t/*").map((pattern) => async () => {
      const key = await only(pattern)
      await admin.multi().del(key).rpush(key, "a list").exec()
    }),
  )
  const check = async (apply) => {
    await place.empty()
    await fill(place)
    await apply()
    const first = agent(place.connect())
    const turns = [await first.turn(), await first.turn("new")]
    fc.pre(first.errors[0]?.reason !== "newer-format")
    const second = agent(place.connect(), 2)
    for (const turn of [...turns, await second.turn()]) {
      expect(turn).toEqual({ policy: "policy 1", memory: "memory 1", degraded: false })
    }
    expect(second.errors).toEqual([])
  }
  await fc.assert(fc.asyncProperty(harm, check), fuzzing)
})
