import assert from "node:assert/strict"
import { setTimeout as sleep } from "node:timers/promises"
import type { LogItem } from "@warmline/ledger"
import type { Memo } from "@warmline/store"
import { maxRecords, sessionKey } from "@warmline/store"
import { after, baseline, type Cases, cold, entry, memo, record, reply, same, write } from "./samples.ts"

const awkward = '\ufeff{a} "b" \\ \0 \r\n\u2028 日本語 🙂 '
const withLog = { ...cold, cursor: "" }

export const sessionCases: Cases = {
  async "creates a session once, empty"({ a, b, namespace }) {
    const opened = await Promise.all([a, b, a, b].map((store) => store.open(namespace, "s/", cold)))
    assert.equal(new Set(opened.map(({ state }) => `${state.incarnationId} ${state.etag}`)).size, 1)
    for (const { state, corrupt, log } of opened) same([state.memo, corrupt, log], [undefined, undefined, undefined])
  },

  async "returns the caller's own state for as long as it is current"({ a, b, namespace }) {
    const state = await write(a, namespace, "s/", memo(entry("x", "one")))
    const first = await a.open(namespace, "s/", { ...cold, state })
    assert.equal(first.state, state)
    await b.append(namespace, "s/", state.incarnationId, [reply("1")])
    await b.record(namespace, [{ session: "s/", incarnationId: state.incarnationId, records: [record(1)] }])
    assert.equal((await a.open(namespace, "s/", after(first))).state, state)
    const next = await write(b, namespace, "s/", memo(entry("x", "two")))
    same((await a.open(namespace, "s/", after(first))).state, next)
  },

  async "keeps every field of a memo and every character of its texts"({ a, b, namespace }) {
    const plain = entry(awkward, awkward)
    const declared = {
      revision: 2.5,
      replaces: 1,
      textDigest: "d",
      uses: ["user"],
      refreshOn: ["saved"],
      maxAge: 0.5,
      reason: "why",
    }
    const placed = { source: "project", placement: "user", onChange: "rewrite" } as const
    const value: Memo = {
      ...memo(
        {
          ...plain,
          section: { ...plain.section, ...declared, ...placed },
          resetCount: -1,
          storeAt: 5,
          at: 1_800_000_000_000.25,
        },
        entry("twin", awkward),
        entry("shared", awkward, "global"),
        entry("group", "for a group", "group"),
        entry("empty", null),
        entry("large", "é".repeat(500_000)),
      ),
      resets: { all: 1, "event:__proto__": 2 },
      clears: 2,
      reset: { event: "compact", count: 3 },
      turnSnapshots: [{ id: "turn", entries: [entry("pinned", "only in a turn")] }],
    }
    await write(a, namespace, "s/", value)
    same((await b.open(namespace, "s/", cold)).state.memo, value)
  },

  async "follows a memo through texts that come, go and come back"({ a, b, namespace }) {
    let known = cold
    for (const [step, texts] of ["ab", "bc", "", "ca", "a", "ab", "b", "ba"].entries()) {
      const value = memo(...Array.from(texts, (text) => entry(text, text)))
      await write(a, namespace, "s/", value)
      if (step % 3 === 1) continue
      const opened = await b.open(namespace, "s/", known)
      same([opened.state.memo, opened.corrupt], [value, undefined])
      known = after(opened)
    }
  },

  async "lets the first of racing commits win"({ a, b, namespace }) {
    const racers = [a, b, a, b, a, b]
    const opened = await Promise.all(
      racers.map(async (store) => ({ store, ...(await store.open(namespace, "s/", cold)) })),
    )
    const results = await Promise.all(
      opened.map(({ store, state }, at) => store.commit(namespace, "s/", state, memo(entry("x", `racer ${at}`)))),
    )
    same(results.filter(Boolean), [(await b.open(namespace, "s/", cold)).state])
  },

  async "never uses an etag or an incarnation id twice"({ a, namespace }) {
    const [etags, incarnationIds] = [new Set(), new Set()]
    for (let round = 0; round < 5; round++) {
      for (let commit = 0; commit < 3; commit++) {
        const state = await write(a, namespace, "s/", memo())
        etags.add(state.etag)
        incarnationIds.add(state.incarnationId)
      }
      await a.remove(namespace, "s/")
    }
    same([etags.size, incarnationIds.size], [15, 5])
  },

  async "reads the log in order, from a cursor"({ a, b, namespace }) {
    const note = { at: 1, role: "user", text: awkward, values: [entry("x", "noted")] } as const
    const cache = { at: 1, model: "m", prefix: "p", ttl: "1h" } as const
    const digests = { conversation: "v", history: "h", baseline: "b", parent: "p", frame: "f", noted: "n" }
    const tools = [{ name: "read", digest: "d", json: JSON.stringify({ description: awkward }) }]
    const change = { ...note, values: [], tools: { leadsTo: "d", define: tools, restore: [], remove: ["edit"] } }
    const items: LogItem[] = [
      baseline(entry("own", awkward), entry("shared", "for all", "global"), entry("empty", null)),
      { type: "tools", id: "t", digest: "d", spelling: "s", betas: ["b"], tools },
      { type: "checkpoint", id: "c", ...digests, tools: "t", notes: [note, change], thinkingFrom: 2, cache },
      reply("1"),
    ]
    const { incarnationId } = await write(a, namespace, "s/", memo(entry("own", awkward)))
    assert.equal(await a.append(namespace, "s/", incarnationId, items), true)
    await write(a, namespace, "s/", memo())
    const first = await b.open(namespace, "s/", withLog)
    same(first.log?.items, items)
    same((await b.open(namespace, "s/", after(first))).log?.items, [])
    await a.append(namespace, "s/", incarnationId, [reply("2")])
    same((await b.open(namespace, "s/", after(first))).log?.items, [reply("2")])
  },

  async "loses none of many appends at once"({ a, b, namespace }) {
    const { incarnationId } = (await a.open(namespace, "s/", cold)).state
    const ids = Array.from({ length: 100 }, (_, at) => String(at + 100))
    await Promise.all(ids.map((id, at) => (at % 2 ? a : b).append(namespace, "s/", incarnationId, [reply(id)])))
    same((await a.open(namespace, "s/", withLog)).log?.items.map(({ id }) => id).sort(), ids)
  },

  async "gives the whole log for a cursor from an earlier incarnation"({ a, b, namespace }) {
    await a.append(namespace, "s/", (await a.open(namespace, "s/", cold)).state.incarnationId, [reply("old")])
    const old = await b.open(namespace, "s/", withLog)
    await a.remove(namespace, "s/")
    await a.append(namespace, "s/", (await a.open(namespace, "s/", cold)).state.incarnationId, [reply("1"), reply("2")])
    same((await b.open(namespace, "s/", after(old))).log?.items, [reply("1"), reply("2")])
  },

  async "replaces the log up to a cursor, and keeps what was appended since"({ a, b, namespace }) {
    const { incarnationId } = (await a.open(namespace, "s/", cold)).state
    await a.append(namespace, "s/", incarnationId, [reply("1"), reply("2"), reply("3")])
    const first = await a.open(namespace, "s/", withLog)
    const late = baseline(entry("shared", "appended since", "global"))
    await b.append(namespace, "s/", incarnationId, [late])
    const other = await b.open(namespace, "s/", withLog)
    assert.equal(await a.replaceLog(namespace, "s/", incarnationId, first.log?.cursor ?? "", [reply("short")]), true)
    const next = await b.open(namespace, "s/", after(other))
    same([next.log?.items, next.log?.whole, first.log?.whole], [[reply("short"), late], true, true])
    await a.append(namespace, "s/", incarnationId, [reply("4")])
    const last = await b.open(namespace, "s/", after(next))
    same([last.log?.items, last.log?.whole], [[reply("4")], false])
    assert.equal(await b.replaceLog(namespace, "s/", incarnationId, last.log?.cursor ?? "", []), true)
    const { log } = await a.open(namespace, "s/", after(first))
    same([log?.items, log?.whole], [[], true])
  },

  async "replaces a log once for each cursor, and only in the cursor's incarnation"({ a, b, namespace }) {
    const opened = await a.open(namespace, "s/", withLog)
    const [{ incarnationId }, cursor = ""] = [opened.state, opened.log?.cursor]
    assert.equal(await a.replaceLog(namespace, "s/", "another", cursor, [reply("no")]), false)
    assert.equal(await a.replaceLog(namespace, "s/", incarnationId, "", [reply("no")]), false)
    const won = await Promise.all(
      [a, b, a].map((store) => store.replaceLog(namespace, "s/", incarnationId, cursor, [reply("1")])),
    )
    const now = await b.open(namespace, "s/", withLog)
    same([won.filter(Boolean), now.log?.items], [[true], [reply("1")]])
    await b.remove(namespace, "s/")
    assert.equal(await a.replaceLog(namespace, "s/", incarnationId, now.log?.cursor ?? "", [reply("no")]), false)
    same(await b.sessions(namespace, ""), [])
  },

  async "peeks at a session without creating it"({ a, b, namespace }) {
    same([await b.peek(namespace, "s/", { log: true }), await b.sessions(namespace, "")], [undefined, []])
    const value = memo(entry("own", "text"), entry("shared", "for all", "global"))
    const { incarnationId } = await write(a, namespace, "s/", value)
    await a.append(namespace, "s/", incarnationId, [baseline(...value.entries)])
    const found = await b.peek(namespace, "s/", { log: true })
    same([found?.incarnationId, found?.memo, found?.items], [incarnationId, value, [baseline(...value.entries)]])
    assert.equal((await b.peek(namespace, "s/"))?.items, undefined)
  },

  async "does not renew a session that is peeked at"({ a, namespace: lasting }) {
    const namespace = { ...lasting, sessionTtl: 100 }
    await a.open(namespace, "s/", cold)
    for (let look = 0; look < 5; look++) await sleep(30).then(() => a.peek(namespace, "s/"))
    assert.equal(await a.peek(namespace, "s/"), undefined)
  },

  async "refuses every late write to a removed session"({ a, b, namespace }) {
    const state = await write(a, namespace, "s/", memo(entry("x", "secret")))
    const writeLate = async (): Promise<void> => {
      assert.equal(await a.commit(namespace, "s/", state, memo(entry("x", "secret"))), undefined)
      assert.equal(await a.append(namespace, "s/", state.incarnationId, [reply("1")]), false)
      await a.record(namespace, [{ session: "s/", incarnationId: state.incarnationId, records: [record(1)] }])
    }
    await a.append(namespace, "s/", state.incarnationId, [reply("1")])
    await a.record(namespace, [{ session: "s/", incarnationId: state.incarnationId, records: [record(1)] }])
    await b.remove(namespace, "s/")
    await writeLate()
    same(await b.sessions(namespace, ""), [])
    await b.open(namespace, "s/", cold)
    await writeLate()
    const opened = await a.open(namespace, "s/", { ...withLog, state })
    same([opened.state.memo, opened.log?.items, await b.records(namespace, "s/")], [undefined, [], []])
  },

  async "lists and erases by whole parts of an id"({ a, b, namespace }) {
    const doomed = [
      ["t", "u"],
      ["t", "u", "1"],
      ["t", "u", "1", awkward],
    ].map(sessionKey)
    const spared = [["t"], ["t", "u2"], ["t", "U"], ["t/u"], ["t", "*"], ["t", "_"], ["x", "t", "u"]].map(sessionKey)
    for (const key of [...doomed, ...spared]) await write(a, namespace, key, memo(entry("x", key)))
    same((await b.sessions(namespace, "t/u/")).toSorted(), doomed.toSorted())
    for (const odd of ["*", "_"]) same(await b.sessions(namespace, sessionKey(["t", odd])), [sessionKey(["t", odd])])
    assert.equal(await b.erase(namespace, "t/u/"), doomed.length)
    assert.equal(await b.erase(namespace, "t/u/"), 0)
    await b.remove(namespace, "t/u/")
    same((await a.sessions(namespace, "")).toSorted(), spared.toSorted())
    for (const key of spared) same((await b.open(namespace, key, cold)).state.memo, memo(entry("x", key)))
  },

  async "removes one session without those under it"({ a, b, namespace }) {
    for (const key of ["s/", "s/fork/"]) await write(a, namespace, key, memo(entry("x", "for all", "global")))
    await a.remove(namespace, "s/")
    same(await b.sessions(namespace, ""), ["s/fork/"])
    same((await b.open(namespace, "s/fork/", cold)).state.memo, memo(entry("x", "for all", "global")))
  },

  async "keeps each session's latest records in order"({ a, b, namespace }) {
    const { incarnationId } = (await a.open(namespace, "s/", cold)).state
    const records = Array.from({ length: maxRecords + 30 }, (_, time) => record(time))
    const stray = { session: "other/", incarnationId, records: [record(0)] }
    await a.record(namespace, [stray, { session: "s/", incarnationId, records: records.slice(0, 20) }])
    same(await b.records(namespace, "s/"), records.slice(0, 20))
    await b.record(namespace, [{ session: "s/", incarnationId, records: records.slice(20) }])
    same(await a.records(namespace, "s/"), records.slice(30))
    same([await a.records(namespace, "other/"), await a.sessions(namespace, "")], [[], ["s/"]])
  },

  async "forgets an idle session"({ a, b, namespace: lasting }) {
    const namespace = { ...lasting, sessionTtl: 50 }
    const first = await a.open(namespace, "s/", cold)
    await a.commit(namespace, "s/", first.state, memo(entry("x", "text")))
    await sleep(80)
    same(await b.sessions(namespace, ""), [])
    const { state } = await a.open(namespace, "s/", after(first))
    assert.notEqual(state.incarnationId, first.state.incarnationId)
    assert.equal(state.memo, undefined)
  },

  async "works again after it is closed"({ a, namespace }) {
    const state = await write(a, namespace, "s/", memo(entry("x", "text")))
    await a.close?.()
    await a.close?.()
    same((await a.open(namespace, "s/", cold)).state, state)
  },
}
