import assert from "node:assert/strict"
import type { Namespace, SessionPosition, Store } from "@warmline/store"
import { baseline, type Cases, cold, entry, memo, reply, same, write } from "./samples.ts"

const withLog = { ...cold, cursor: "" }

async function positionIn(store: Store, namespace: Namespace): Promise<SessionPosition> {
  const { state, log } = await store.open(namespace, "s/", withLog)
  return { state, cursor: log?.cursor ?? "" }
}

/** `save` is optional. These rules hold for a store that has it. */
export const saveCases: Cases = {
  async "saves a memo and items together, and gives the new end of the log"({ a, b, namespace }) {
    if (!a.save) return
    const entries = [entry("own", "private"), entry("shared", "for all", "global")]
    const change = { memo: memo(...entries), items: [baseline(...entries), reply("1")] }
    const first = await a.save(namespace, "s/", await positionIn(a, namespace), change)
    assert.ok(first)
    const second = await a.save(namespace, "s/", first, { memo: undefined, items: [reply("2")] })
    assert.equal(second?.state, first.state)
    const { state, log } = await b.open(namespace, "s/", withLog)
    same([state, log?.items, log?.cursor], [first.state, [...change.items, reply("2")], second.cursor])
  },

  async "saves nothing once the memo or the log has changed, or the session has gone"({ a, b, namespace }) {
    if (!a.save) return
    const changes: Array<(base: SessionPosition) => unknown> = [
      () => write(b, namespace, "s/", memo(entry("x", "theirs"))),
      ({ state }) => b.append(namespace, "s/", state.incarnationId, [reply("theirs")]),
      ({ state, cursor }) => b.replaceLog(namespace, "s/", state.incarnationId, cursor, [reply("other")]),
      () => b.remove(namespace, "s/"),
    ]
    for (const change of changes) {
      const base = await positionIn(a, namespace)
      await change(base)
      const before = await b.peek(namespace, "s/", { log: true })
      for (const ours of [memo(entry("x", "ours")), undefined]) {
        assert.equal(await a.save(namespace, "s/", base, { memo: ours, items: [reply("ours")] }), undefined)
      }
      const now = await b.peek(namespace, "s/", { log: true })
      same([now?.incarnationId, now?.memo, now?.items], [before?.incarnationId, before?.memo, before?.items])
    }
  },

  async "lets the first of racing saves win"({ a, b, namespace }) {
    if (!a.save) return
    const racers = await Promise.all(
      [a, b, a, b].map(async (store) => ({ store, base: await positionIn(store, namespace) })),
    )
    const results = await Promise.all(
      racers.map(({ store, base }, at) =>
        store.save?.(namespace, "s/", base, { memo: undefined, items: [reply(`${at}`)] }),
      ),
    )
    const winners = results.flatMap((result, at) => (result ? [reply(`${at}`)] : []))
    same([winners.length, (await b.open(namespace, "s/", withLog)).log?.items], [1, winners])
  },
}
