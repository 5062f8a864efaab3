import { startRedis } from "@warmline/test-support/redis-server"
import { printCrowdedSpeed, printSpeed } from "./stores/speed.ts"
import { printMemory, printTraffic } from "./stores/traffic.ts"

// The Redis and SQLite stores beside hand-written ioredis code, cache-manager and bentocache, on a server of its own.

const server = await startRedis()
try {
  await printSpeed(server)
  await printCrowdedSpeed(server)
  await printTraffic(server)
  await printMemory(server)
} finally {
  await server.stop()
}
