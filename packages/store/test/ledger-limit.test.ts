import { startRedis } from "@warmline/test-support/redis-server"
import { afterAll, describe, expect, onTestFinished, test } from "vitest"
import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"
import { localPlaces } from "./places.ts"

const server = await startRedis()
afterAll(() => server.stop())

const places = {
  ...localPlaces,
  Redis: () => () => redisStore(server.client()),
}

describe.each(Object.keys(places))("in %s", (place) => {
  test("a flood of single calls levels off, spares the conversation beside it, and is not copied to a fork", async () => {
    const connect = places[place]()
    const simulator = createSimulator({ log: 1 })
    let time = 0
    let detail = ""
    const workers = [0, 1].map(() => {
      const registry = createRegistry({ name: "flood", store: connect(), onStoreError: "fail" })
      registry.register({ name: "profile", compute: () => "A long profile. ".repeat(3_000) })
      registry.register({ name: "time", cacheBreak: "time passes", compute: () => `Time ${++time}${detail}` })
      onTestFinished(() => registry.close())
      return registry
    })
    const say = async (id, messages, content) => {
      messages.push({ role: "user", content })
      const params = { model: "claude-opus-5-5", max_tokens: 99, thinking: { type: "adaptive" }, messages }
      const call = await prepare(workers[time % 2].session(id), {}, params)
      const reply = simulator.send(call.params)
      messages.push({ role: "assistant", content: reply.content })
      return call.settle(reply)
    }
    const reader = connect()
    onTestFinished(() => reader.close?.())
    const size = async (key) => {
      const space = { name: "flood", sessionTtl: 60_000, now: Date.now }
      return JSON.stringify((await reader.peek(space, key, { log: true })).items).length
    }

    const [chat, forgotten] = [[], []]
    await say("s", forgotten, "Hello")
    await say("s", chat, "One")
    const { usage } = await say("s", chat, "Two")
    detail = " and much more".repeat(3_500)
    for (let call = 0; call < 150; call++) await say("s", [], `Classify ${call}`)
    detail = ""
    expect(await size("s/")).toBeLessThan(4_200_000)

    await workers[0].session("s").fork("child")
    expect(await size("s/child/")).toBeLessThan(400_000)
    for (const id of ["s", ["s", "child"]]) {
      const kept = await say(id, [...chat], "Three")
      expect([kept.usage.read, kept.omitted.thinking]).toEqual([usage.read + usage.written, 0])
    }
    expect(await say("s", forgotten, "Again")).toMatchObject({ omitted: { thinking: 1 }, degraded: false })
  })
})
