import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest"
import { createSimulator } from "warmline/testing"
import { Fleet, memory, places, policy } from "./fleet.ts"

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, at) => make(at)))

describe.each(Object.keys(places))("four processes on %s", (name) => {
  let [place, fleet, workers, plainText] = []
  beforeAll(async () => {
    place = await places[name]()
    fleet = new Fleet(place.settings)
    plainText = fleet.text
    workers = await fleet.startMany(4)
  })
  beforeEach(() => {
    fleet.text = plainText
    fleet.edition = 1
  })
  afterAll(async () => {
    await fleet.stop()
    await place.stop()
  })
  const everyone = (id) => Promise.all(workers.map((worker) => worker.turn(id)))

  test("cold workers that race on a session all return the same bytes", async () => {
    fleet.text = (section) => `${section} from compute ${fleet.computes}`
    for (let round = 0; round < 50; round++) {
      const turns = await everyone([`race ${round}`, "ann"])
      expect(new Set(turns.map(({ text }) => text)).size).toBe(1)
    }
  })

  test("a worker that never saw a session replays it without computing", async () => {
    const first = await workers[0].turn(["replay", "ann"])
    fleet.edition++
    const { computes } = fleet
    for (const { text } of await everyone(["replay", "ann"])) expect(text).toBe(first.text)
    expect(fleet.computes).toBe(computes)
  })

  test("half an emoji reads the same from the store as where it was computed", async () => {
    fleet.text = () => "whole 🙂 and cut \ud83d"
    for (const worker of workers) expect((await worker.turn(["emoji", "ann"])).memory).toBe("whole 🙂 and cut \ufffd")
  })

  test("none of 10,000 reads after an acknowledged reset is stale", { timeout: 180_000 }, async () => {
    const editions = new Map()
    fleet.text = (_, { tenant }) => String(editions.get(tenant))
    const resets = [
      ["memory", (worker, id) => worker.session(id, "clear")],
      ["memory", (worker, id) => worker.session(id, "emit", "saved")],
      ["policy", (worker, id) => worker.session(id, "invalidate", "policy")],
      ["policy", (worker, id) => worker.registry("invalidate", "policy", { tenant: id[0] })],
      ["memory", (worker, id) => worker.registry("invalidate", "memory", { tenant: id[0] })],
    ]
    const tally = { reads: 0, stale: 0 }
    await times(10, async (lane) => {
      const id = [`lane ${lane}`, "ann"]
      for (let round = 0; round < 250; round++) {
        const [section, reset] = resets[round % resets.length]
        // This turn races the reset, and may compute from the source as it was before.
        const racing = workers[(round + 1) % 4].turn(id)
        editions.set(id[0], round)
        await reset(workers[round % 4], id)
        for (const turn of await everyone(id)) {
          tally.reads++
          if (turn[section] !== String(round)) tally.stale++
        }
        await racing
      }
    })
    expect(tally).toEqual({ reads: 10_000, stale: 0 })
  })

  test.each([
    ["a clear", "memory", (id) => workers[1].session(id, "clear")],
    ["an invalidation", "policy", () => workers[1].registry("invalidate", "policy")],
  ])("a compute that %s overtook is never served afterwards", async (what, section, reset) => {
    const id = [what, "ann"]
    const stalled = fleet.stall(section)
    const slow = workers[0].turn(id)
    const release = await stalled
    fleet.edition++
    await reset(id)
    release()
    await slow
    for (const turn of await everyone(id)) expect(turn[section]).toContain(`${section} 2`)
    expect((await workers[2].turn([what, "bob"]))[section]).toContain(`${section} 2`)
  })

  test("a clear leaves other sessions alone", async () => {
    await Promise.all([everyone(["peers", "ann"]), everyone(["peers", "bob"])])
    fleet.edition++
    await workers[0].session(["peers", "ann"], "clear")
    for (const turn of await everyone(["peers", "ann"])) expect(turn.memory).toBe("memory 2 for peers/ann")
    for (const turn of await everyone(["peers", "bob"])) expect(turn.memory).toBe("memory 1 for peers/bob")
  })

  test("a rolling deploy never flaps, and a higher version arrives once", async () => {
    fleet.text = (section, _, version = 0) => `${section} v${version}, compute ${fleet.computes}`
    const added = { name: "added", text: "Only the new code has this." }
    const next = await fleet.start({ sections: [{ ...policy, version: 1 }, memory, added] })
    onTestFinished(next.kill)
    const id = ["deploy", "ann"]
    const before = await workers[0].turn(id)
    const during = []
    for (let turn = 0; turn < 12; turn++) during.push(await (turn % 3 ? workers[turn % 4] : next).turn(id))
    expect(new Set(during.map(({ text }) => text)).size).toBe(1)
    expect(during[0]).toMatchObject({ policy: expect.stringContaining("v1"), memory: before.memory, added: added.text })
    await Promise.all([next, ...workers].map((worker) => worker.registry("flush")))
    const { sections } = await next.session(id, "audit")
    expect(sections.find(({ name }) => name === "policy").changes).toBe(1)
  })

  test.each(["erase", "end"])("%s leaves nothing of a user, even with a write in flight", async (how) => {
    const [id, neighbour] = [`${how}-gone`, `${how}-gone2`].map((user) => ["privacy", user, "chat"])
    await Promise.all([everyone(id), everyone(neighbour)])
    await Promise.all(workers.map((worker) => worker.registry("flush")))
    await workers[0].session(id, "clear")
    const stalled = fleet.stall("memory")
    const slow = workers[0].turn(id)
    const release = await stalled
    expect(await place.dump()).toContain(`for privacy/${how}-gone2`)

    await (how === "end" ? workers[1].session(id, "end") : workers[1].registry("erase", id.slice(0, 2)))
    release()
    await slow
    await Promise.all(workers.map((worker) => worker.registry("flush")))
    expect(await place.dump()).not.toMatch(new RegExp(`for privacy/${how}-gone(?!2)`))
    expect((await workers[2].session(id, "audit")).calls).toBe(0)
    expect((await workers[2].session(neighbour, "audit")).calls).toBe(4)
    fleet.edition++
    expect((await workers[2].turn(neighbour)).memory).toContain("memory 1")
  })

  test("a conversation that hops between workers keeps its provider cache, through kill -9 too", async () => {
    fleet.text = (section) =>
      section === "memory" ? `memory ${fleet.edition} ` : `${section} ${"words ".repeat(3000)}`
    const [simulator, id, messages] = [createSimulator(), ["hop", "ann"], []]
    const pool = [await fleet.start(), ...workers.slice(1)]
    let cached = 0
    for (let turn = 0; turn < 16; turn++) {
      if (turn % 5 === 4) {
        fleet.edition++
        await pool[1].session(id, "emit", "saved")
      }
      messages.push({ role: "user", content: `question ${turn}` })
      const worker = pool[turn % 4]
      const params = await worker.prepare(id, { model: "claude-sonnet-4-5", max_tokens: 100, messages })
      const response = simulator.send(params)
      // It dies with the request sent and the reply not yet handed back.
      if (turn === 4) await worker.kill().then(async () => pool.splice(0, 1, await fleet.start()))
      else await worker.settle(id, response)
      messages.push({ role: "assistant", content: response.content })
      expect(JSON.stringify(params)).toContain(`memory ${fleet.edition} `)
      expect(response.usage.cache_read_input_tokens).toBe(cached)
      cached += response.usage.cache_creation_input_tokens
    }
    expect(cached).toBeGreaterThan(4000)
  })
})
