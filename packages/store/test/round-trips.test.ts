import { startCluster, startRedis } from "@warmline/test-support/redis-server"
import { measureWaits } from "@warmline/test-support/round-trips"
import { expect, onTestFinished, test } from "vitest"

async function roundTrips(start, api) {
  const server = await start()
  onTestFinished(() => server.stop())
  const waits = await measureWaits(server.nodes ?? [server], api, 40)
  return Object.fromEntries(Object.entries(waits).map(([turn, wait]) => [turn, wait.roundTrips]))
}

// The columns are prepare and resolve on one server, and then both on a cluster.
const expected = {
  "a registry's first turn ever": [3, 3, 5, 5],
  "the next turn on the same worker": [1, 1, 1, 1],
  "a new session": [2, 2, 2, 2],
  "after a clear": [2, 2, 2, 2],
  "a new process on a known session": [2, 2, 3, 3],
  "after a turn on another worker": [2, 1, 2, 1],
  "after a clear on another worker": [2, 2, 2, 2],
}

test.each([
  ["prepare", "one server", startRedis, 0],
  ["resolve", "one server", startRedis, 1],
  ["prepare", "a cluster", startCluster, 2],
  ["resolve", "a cluster", startCluster, 3],
])("the round trips that %s waits for on %s", async (api, _, start, column) => {
  const counts = Object.entries(expected).map(([turn, row]) => [turn, row[column]])
  expect(await roundTrips(start, api)).toEqual(Object.fromEntries(counts))
})
