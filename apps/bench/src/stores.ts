import { startRedis } from "../../../packages/store/test/redis-server.ts"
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
