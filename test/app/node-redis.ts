import assert from "node:assert/strict"
import { test } from "node:test"
import { createClient } from "redis"
import { redisStore } from "warmline/redis"
import { setUp } from "./support.ts"

test("a session is kept in Redis, and erased", async (t) => {
  const client = createClient({ url: process.env.REDIS_URL, database: 1 })
  await client.connect()
  t.after(() => client.disconnect())
  const { session, registry } = setUp({ store: redisStore(client) })
  assert.equal((await session.resolve()).degraded, false)
  await registry.flush()
  assert.equal(await registry.erase("chat"), 1)
  await registry.close()
})
