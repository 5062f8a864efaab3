import { promisify } from "node:util"
import type { Redis } from "ioredis"
import { type Client, isCluster, type ScriptRunner, unavailable } from "./script-runner.ts"

/** Every master by its address. It rejects rather than leave one out, since an erase must not miss any. */
async function masters(client: Client, runner: ScriptRunner): Promise<Array<[address: string, node: Redis]>> {
  if (!isCluster(client)) return [["", client]]
  // A client that is still connecting knows no nodes yet.
  if (client.status !== "ready") await runner.guard("", () => client.ping())
  await runner.guard("", () => promisify(client.refreshSlotsCache).call(client))
  const nodes = new Map(client.nodes("master").map((node) => [`${node.options.host}:${node.options.port}`, node]))
  const addresses = new Set(Array.from({ length: 16_384 }, (_, slot) => client.slots[slot]?.[0] ?? ""))
  return Array.from(addresses, (address) => {
    const node = nodes.get(address)
    if (!node) throw unavailable(`part of the cluster has no master${address && ` at ${address}`}.`)
    return [address, node]
  })
}

/** Visits each key that starts with `prefix`, perhaps twice. The client adds its `keyPrefix` to keys, not patterns. */
export async function scan(
  client: Client,
  runner: ScriptRunner,
  prefix: string,
  visit: (key: string) => void,
): Promise<void> {
  const keyPrefix = String(client.options.keyPrefix ?? "")
  const pattern = `${(keyPrefix + prefix).replace(/[\\*?[\]]/g, "\\$&")}*`
  for (const [address, node] of await masters(client, runner)) {
    let cursor = "0"
    do {
      const [next, keys] = await runner.guard(address, () => node.scan(cursor, "MATCH", pattern, "COUNT", 2000))
      for (const key of keys) visit(key.slice(keyPrefix.length))
      cursor = next
    } while (cursor !== "0")
  }
}
