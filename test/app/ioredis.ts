import assert from "node:assert/strict"
import { execFileSync } from "node:child_process"
import { createRequire } from "node:module"
import { test } from "node:test"
import type { Cluster } from "ioredis"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { claude, setUp } from "./support.ts"

// The first releases of ioredis 5 have no export named Redis.
const Redis: new (url: string, options: object) => ReturnType<Cluster["nodes"]>[number] = createRequire(
  import.meta.url,
)("ioredis")
const url = process.env.REDIS_URL as string

test("a conversation is kept in Redis, where the command line finds it", async (t) => {
  const client = new Redis(url, { keyPrefix: "app:" })
  t.after(() => client.disconnect())
  const { session, registry, simulator, onReceipt, converse } = setUp({ store: redisStore(client) })
  const messages: object[] = []
  await converse(async (content) => {
    messages.push({ role: "user", content })
    const call = await prepare(session, {}, { model: claude, max_tokens: 100, messages }, { onReceipt })
    const reply = simulator.send(call.params)
    await call.settle(reply)
    messages.push({ role: "assistant", content: reply.content })
  })
  await registry.close()
  const args = ["sessions", "list", `${url}?keyPrefix=app:`]
  assert.match(execFileSync("node_modules/.bin/warmline", args, { encoding: "utf8" }), /chat/)
})
