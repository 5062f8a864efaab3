import assert from "node:assert/strict"
import { setTimeout as sleep } from "node:timers/promises"
import { createRegistry } from "@warmline/core"
import type { SharedEntry } from "@warmline/store"
import { type Invalidations, maxInvalidations } from "@warmline/store"
import { after, type Cases, cold, entry, memo, same, write } from "./samples.ts"

function offer(text: string | null): SharedEntry {
  return { epoch: "epoch", entry: entry("policy", text, "group") }
}

function spelled({ added }: Invalidations): string[] {
  return added.toSorted((x, y) => x.seq - y.seq).map(({ section, scope }) => `${section}|${scope}`)
}

export const registryCases: Cases = {
  async "shares the first offer, and replaces only what the caller saw"({ a, b, namespace }) {
    const key = '{a} "key" */'
    same(await a.shared(namespace, [key]), [undefined])
    const won = await Promise.all([a, b, a, b].map((store, at) => store.share(namespace, key, offer(`${at}`), 60_000)))
    for (const holder of won) same(holder, won[0])
    same(await b.share(namespace, key, offer("late"), 60_000, offer("never stored")), won[0])
    same(await b.share(namespace, key, offer(null), 60_000, won[0]), offer(null))
    same(await a.share(namespace, key, offer("late"), 60_000, won[0]), offer(null))
    same(await a.shared(namespace, ["other", key]), [undefined, offer(null)])
  },

  async "frees a shared key after its time, and keeps the text for sessions that hold it"({ a, b, namespace }) {
    const { entry } = await a.share(namespace, "key", offer("first"), 50)
    await write(a, namespace, "s/", memo(entry))
    await sleep(80)
    same(await b.shared(namespace, ["key"]), [undefined])
    same(await b.share(namespace, "key", offer("second"), 60_000), offer("second"))
    same((await b.open(namespace, "s/", cold)).state.memo, memo(entry))
  },

  async "shows an invalidation to the next read of any session"({ a, b, namespace }) {
    const first = await b.open(namespace, "s/", cold)
    await a.invalidate(namespace, "policy", "")
    await a.invalidate(namespace, "a/b %0041 🙂", '["tenant"]/x')
    const second = await b.open(namespace, "s/", after(first))
    assert.equal(second.state, first.state)
    assert.equal(second.invalidations.epoch, first.invalidations.epoch)
    same(spelled(second.invalidations), ["policy|", 'a/b %0041 🙂|["tenant"]/x'])
    same((await b.open(namespace, "s/", after(second))).invalidations.added, [])

    await a.invalidate(namespace, "policy", "")
    const third = (await b.open(namespace, "other/", { ...after(second), state: undefined })).invalidations
    same(third.added, [{ section: "policy", scope: "", seq: third.seq }])
    assert.ok(third.seq > second.invalidations.seq)
  },

  async "gives every invalidation to a caller from another epoch"({ a, b, namespace }) {
    await a.invalidate(namespace, "policy", "")
    same(spelled((await b.open(namespace, "s/", { ...cold, epoch: "another", seq: 99 })).invalidations), ["policy|"])
  },

  async "numbers invalidations apart, and past the limit widens them without dropping any"({ a, b, namespace }) {
    const scopes = Array.from({ length: maxInvalidations + 100 }, (_, at) => `scope ${at}`)
    await a.invalidate(namespace, "oldest", "scope")
    const { seq: oldestSeq } = (await b.open(namespace, "s/", cold)).invalidations
    for (let at = 0; at < scopes.length; at += 20) {
      await Promise.all(
        scopes.slice(at, at + 20).map((scope, n) => (n % 2 ? a : b).invalidate(namespace, "policy", scope)),
      )
    }
    const { added } = (await b.open(namespace, "s/", cold)).invalidations
    assert.ok(added.length <= maxInvalidations + 2)
    assert.equal(new Set(added.map(({ seq }) => seq)).size, added.length)
    const whole = (name: string): number => added.find(({ section, scope }) => section === name && !scope)?.seq ?? 0
    assert.ok(whole("oldest") >= oldestSeq)
    const kept = added.filter(({ scope }) => scope !== "")
    assert.ok(whole("policy") >= oldestSeq + scopes.length - kept.length)
    assert.ok(kept.some(({ scope }) => scope === scopes.at(-1)))
  },

  async "gives every worker the latest time at which each declaration was announced"({ a, b, namespace }) {
    const now = Date.now()
    const at = (time: number): typeof namespace => ({ ...namespace, now: () => time })
    same((await a.announce(namespace, [])).times, {})
    same((await a.announce(at(now), ["x", "y"])).times, { x: now, y: now })
    await b.announce(at(now + 5), ["y", "z"])
    await b.announce(at(now - 0.5), ["z"])
    same((await a.announce(at(now + 9), [])).times, { x: now, y: now + 5, z: now - 0.5 })
    same((await a.announce({ ...namespace, name: `${namespace.name}2` }, [])).times, {})
  },

  async "adds up the counts of all workers"({ a, b, namespace }) {
    same(await a.count(namespace, {}), {})
    same(await a.count(namespace, { calls: 2, "a b": 0.5 }), { calls: 2, "a b": 0.5 })
    same(await b.count(namespace, { calls: -0.25 }), { calls: 1.75, "a b": 0.5 })
    await Promise.all([a, b].map((store) => store.count(namespace, { calls: 1 })))
    same(await a.count(namespace, {}), { calls: 3.75, "a b": 0.5 })
    same(await b.count({ ...namespace, name: `${namespace.name}2` }, {}), {})
  },

  async "does not say that a read began an epoch that was there already"({ a, b, namespace }) {
    await a.open(namespace, "s/", cold)
    assert.ok(!(await b.open(namespace, "other/", cold)).beganEpoch)
  },

  async "serves a registry: one worker memoizes a value, and another finds it"({ a, b, namespace }) {
    const texts: unknown[] = []
    for (const store of [a, b]) {
      const registry = createRegistry({ name: namespace.name, store, onStoreError: "fail" })
      registry.register({ name: "x", compute: () => `compute ${texts.length}` })
      texts.push((await registry.session("s").resolve()).sections[0]?.text)
      await registry.flush()
    }
    same(texts, ["compute 0", "compute 0"])
  },

  async "keeps registries apart, whatever their names"({ a, b, namespace }) {
    await write(a, namespace, "s/", memo(entry("x", "ours")))
    await a.share(namespace, "key", offer("ours"), 60_000)
    await a.invalidate(namespace, "policy", "")
    for (const name of [
      `${namespace.name}/s`,
      `${namespace.name}:`,
      `${namespace.name.slice(0, -1)}*`,
      namespace.name.toUpperCase(),
    ]) {
      const other = { ...namespace, name }
      same([await b.sessions(other, ""), await b.shared(other, ["key"])], [[], [undefined]])
      const { state, invalidations } = await b.open(other, "s/", cold)
      same([state.memo, invalidations.added], [undefined, []])
      assert.equal(await b.erase(other, ""), 1)
    }
    same(await b.sessions(namespace, ""), ["s/"])
    same((await b.open(namespace, "s/", cold)).state.memo, memo(entry("x", "ours")))
  },
}
