import { startRedis } from "@warmline/test-support/redis-server"
import { printPeers, printSpeed } from "./stores/speed.ts"
import { printMemory, printTraffic } from "./stores/traffic.ts"
import { printWaits } from "./stores/waits.ts"

// The Redis and SQLite stores beside hand-written ioredis code, cache-manager and bentocache, on a server of its own.
// An argument picks the parts whose names contain it.

const parts = { waits: printWaits, speed: printSpeed, peers: printPeers, traffic: printTraffic, memory: printMemory }
const server = await startRedis()
try {
  for (const [name, print] of Object.entries(parts)) if (name.includes(process.argv[2] ?? "")) await print(server)
} finally {
  await server.stop()
}
