import { DatabaseSync } from "node:sqlite"
import { startRedis } from "@warmline/test-support/redis-server"
import { scratchFile } from "@warmline/test-support/scratch"
import { expect, onTestFinished, test } from "vitest"
import { redisStore } from "../src/redis/store.ts"
import { sqliteStore } from "../src/sqlite/store.ts"
import { agent } from "./samples.ts"

const places = {
  async Redis() {
    const server = await startRedis()
    onTestFinished(() => server.stop())
    const key = "warmline:agent/s/chat/"
    return {
      store: redisStore(server.client()),
      downgrade: () => server.admin.hset(key, "format", 1),
      format: () => server.admin.hget(key, "format").then(Number),
    }
  },
  SQLite() {
    const path = scratchFile()
    const db = new DatabaseSync(path)
    onTestFinished(() => db.close())
    return {
      store: sqliteStore(path),
      downgrade: () => db.exec("DROP TABLE declarations; PRAGMA user_version = 1"),
      format: () => db.prepare("PRAGMA user_version").get().user_version,
    }
  },
}

test.each(Object.keys(places))("%s: format 1 is marked 2 by the first write, and not by reads", async (name) => {
  const { store, downgrade, format } = await places[name]()
  await agent(store).turn()
  await downgrade()
  const { registry, turn, errors } = agent(store, 2)
  expect(await registry.session("chat").inspect()).toHaveLength(2)
  expect([(await registry.audit()).calls, await format()]).toEqual([1, 1])
  expect([(await turn()).memory, await format(), errors]).toEqual(["memory 1", 2, []])
})
