import { createRegistry } from "warmline"
import { prepare } from "warmline/anthropic"
import { sqliteStore } from "warmline/sqlite"

// Run with --expose-gc. Fills a registry's caches, and prints the bytes of heap that letting go of the registry frees.

const [path, cacheBytes] = [process.argv[2], Number(process.argv[3])]
const text = (seed) => Buffer.from(`${seed} `.padEnd(5_000, "日本語")).toString()
const store = sqliteStore(path)
const registries = [createRegistry({ name: "a", store, cacheBytes, onStoreError: "fail", storeTimeout: "1 minute" })]

async function fill(registry) {
  registry.register({ name: "own", uses: ["user"], compute: ({ user }) => text(`own ${user}`) })
  registry.register({ name: "group", uses: ["user"], shared: true, compute: ({ user }) => text(`group ${user}`) })
  for (let user = 0; user < 300; user++) {
    const session = registry.session(`user-${user}`)
    await session.resolve({ user })
    const messages = [{ role: "user", content: text(user) }]
    await prepare(session, { user }, { model: "claude-sonnet-4-5", max_tokens: 1, messages })
  }
  await registry.flush()
}

async function heap() {
  await new Promise((done) => setTimeout(done, 150))
  globalThis.gc()
  return process.memoryUsage().heapUsed
}

await fill(registries[0])
const full = await heap()
registries.pop()
console.log(full - (await heap()))
await store.close()
