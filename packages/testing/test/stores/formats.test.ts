import { readFileSync } from "node:fs"
import { DatabaseSync } from "node:sqlite"
import { expect, onTestFinished, test } from "vitest"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"
import { startRedis } from "../../../stores/test/redis-server.ts"
import { scratchFile } from "../../../stores/test/samples.ts"
import { agent, blindClient, ctx, fileOf, id } from "./fixtures/setting.ts"

const loaders = {
  async redis({ commands }) {
    const server = await startRedis()
    onTestFinished(() => server.stop())
    for (const command of commands) await server.admin.call(...command)
    return redisStore(await blindClient(server))
  },
  sqlite({ statements }) {
    const path = scratchFile()
    const db = new DatabaseSync(path)
    db.exec(statements.join(";\n"))
    db.close()
    return sqliteStore(path)
  },
}

const withoutMarkers = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner))
const cases = Object.keys(loaders).map((name) => [name, 1])

test.each(cases)("a conversation that %s stored in format %i goes on where it was", async (name, version) => {
  const fixture = JSON.parse(readFileSync(fileOf(`${name}-${version}.json`), "utf8"))
  const registry = agent(await loaders[name](fixture), (section) => expect.unreachable(`${section} was recomputed`))
  onTestFinished(() => registry.close())
  const session = registry.session(id)
  expect((await session.audit()).calls).toBe(2)

  const messages = [...fixture.messages, { role: "user", content: "Still there?" }]
  const { params } = await prepare(session, ctx, { model: fixture.sent.model, max_tokens: 10, messages })
  expect(withoutMarkers(params.system)).toBe(withoutMarkers(fixture.sent.system))
  expect(params.messages).toHaveLength(fixture.sent.messages.length + 2)
  expect(JSON.stringify(params.system)).toContain("policy 1 é🙂")
  expect(JSON.stringify(params.messages)).toContain("policy 2 é🙂")
})
