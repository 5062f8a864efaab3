import { once } from "node:events"
import { type AddressInfo, connect, createServer, type Server } from "node:net"
import { Cluster, Redis } from "ioredis"
import type { RedisServer } from "./redis-server.ts"

const host = "127.0.0.1"

/** A client that reaches a server, or a cluster's nodes, through proxies that delay every reply. */
export interface SlowLink {
  readonly client: Redis | Cluster
  /** How many replies `work` waited for one after another. Commands that are on their way together count once. */
  roundTrips(work: () => Promise<unknown>): Promise<number>
  close(): void
}

export async function slowLink(nodes: readonly RedisServer[], latency: number): Promise<SlowLink> {
  let answered = 0
  const listen = async ({ port }: RedisServer): Promise<Server> => {
    const proxy = createServer({ noDelay: true }, (near) => {
      const far = connect({ host, port, noDelay: true }).on("error", () => near.destroy())
      let trip = 0
      near.on("error", () => {}).on("close", () => far.destroy())
      near.on("data", (chunk) => {
        trip = answered + 1
        far.write(chunk)
      })
      const deliver = (chunk: Buffer, ofTrip: number): void => {
        answered = Math.max(answered, ofTrip)
        near.write(chunk)
      }
      far.on("data", (chunk: Buffer) => setTimeout(deliver, latency, chunk, trip))
    })
    await once(proxy.listen(0, host), "listening")
    return proxy
  }
  const proxies = await Promise.all(nodes.map(listen))
  const addresses = proxies.map((proxy) => ({ host, port: (proxy.address() as AddressInfo).port }))
  const natMap = Object.fromEntries(addresses.map((address, at) => [`${host}:${nodes[at]?.port}`, address]))
  const client = nodes.length > 1 ? new Cluster(addresses, { natMap }) : new Redis({ ...addresses[0] })
  await client.ping()
  if (client instanceof Cluster) await Promise.all(client.nodes().map((node) => node.ping()))
  return {
    client,
    async roundTrips(work) {
      const before = answered
      await work()
      return answered - before
    },
    close() {
      client.disconnect()
      for (const proxy of proxies) proxy.close()
    },
  }
}
