import { randomUUID } from "node:crypto"
import type { RedisServer } from "@warmline/test-support/redis-server"
import type { Redis } from "ioredis"
import { prepare } from "warmline/anthropic"
import { redisStore } from "warmline/redis"
import { createSimulator } from "warmline/testing"
import { figure, printTable } from "../measure.ts"
import { bentocache, type Contender, cacheManager, handWritten, registryFor, warmline, workload } from "./contenders.ts"

interface Cost<Result> {
  readonly result: Result
  readonly commands: number
  readonly bytes: number
}

/** Measures what crosses a client's socket, both ways. There cannot be more round trips than commands. */
async function meter(client: Redis): Promise<<Result>(work: () => Promise<Result>) => Promise<Cost<Result>>> {
  await client.ping()
  let commands = 0
  const send = client.sendCommand.bind(client)
  client.sendCommand = (...args) => {
    commands++
    return send(...args)
  }
  const bytes = (): number => client.stream.bytesRead + client.stream.bytesWritten
  return async (work) => {
    const before = { commands, bytes: bytes() }
    const result = await work()
    return { result, commands: commands - before.commands, bytes: bytes() - before.bytes }
  }
}

async function warmTurn(server: RedisServer, make: (client: Redis) => Contender): Promise<number[]> {
  const client = server.client()
  const [measure, contender, session] = [await meter(client), make(client), randomUUID()]
  await contender.turn(session)
  await contender.flush?.()
  const { commands, bytes } = await measure(() => contender.turn(session))
  await contender.close()
  return [commands, bytes]
}

/** Each turn of one conversation that takes turns on `workers` registries. */
async function conversation(server: RedisServer, workers: number, volatile: number) {
  const [sections, user, simulator] = [workload(30, volatile), randomUUID(), createSimulator({ log: false })]
  const clients = Array.from({ length: workers }, () => server.client())
  const pool = await Promise.all(
    clients.map(async (client) => ({
      measure: await meter(client),
      registry: registryFor(sections, redisStore(client)),
    })),
  )
  const messages: object[] = []
  const turns = []
  for (let turn = 0; turn < 1000; turn++) {
    const { measure, registry } = pool[turn % workers] as (typeof pool)[number]
    messages.push({ role: "user", content: `Question ${turn}` })
    const params = { model: "claude-opus-5-6", max_tokens: 10, messages }
    const before = await measure(() => prepare(registry.session(user), { user }, params))
    const response = simulator.send(before.result.params)
    const after = await measure(() => before.result.settle(response).then(() => registry.flush()))
    messages.push({ role: "assistant", content: response.content })
    turns.push({ commands: before.commands, bytes: before.bytes + after.bytes })
  }
  for (const { registry } of pool) await registry.close()
  return turns
}

export async function printTraffic(server: RedisServer): Promise<void> {
  await server.admin.flushall()
  const sections = workload(30)
  const warm = [
    ["warmline", ...(await warmTurn(server, (client) => warmline(sections, redisStore(client))))],
    ["hand-written", ...(await warmTurn(server, (client) => handWritten(sections, client)))],
  ]
  printTable(
    "A warm turn (target: one round trip, under 300 bytes)",
    ["", "Commands", "Bytes"],
    warm.map((row) => row.map(String)),
  )

  const rows = []
  for (const [workers, volatile] of [
    [1, 0],
    [4, 0],
    [4, 2],
  ] as const) {
    const turns = await conversation(server, workers, volatile)
    const [early = 0, late = 0] = [turns[9]?.bytes, turns[999]?.bytes]
    rows.push([`${workers}`, `${volatile}`, `${turns[9]?.commands}`, early, late, `${figure(late / early)}×`])
  }
  const head = [
    "Workers",
    "Sections that change",
    "Commands before it leaves",
    "Bytes at turn 10",
    "At turn 1,000",
    "Growth",
  ]
  printTable("A call through an adapter, audit included (target: growth under 2×)", head, rows)
}

export async function printMemory(server: RedisServer): Promise<void> {
  const sections = workload(30)
  const used = async (): Promise<number> => Number((await server.admin.info("memory")).match(/used_memory:(\d+)/)?.[1])
  const makers = {
    "hand-written": () => handWritten(sections, server.client()),
    warmline: () => warmline(sections, redisStore(server.client())),
    "cache-manager": () => cacheManager(sections, server),
    bentocache: () => bentocache(sections, server, false),
  }
  const sizes: Array<[string, number]> = []
  for (const [name, make] of Object.entries(makers)) {
    await server.admin.flushall("SYNC")
    const [before, contender] = [await used(), await make()]
    for (let batch = 0; batch < 500; batch++) {
      await Promise.all(Array.from({ length: 20 }, () => contender.turn(randomUUID())))
    }
    await contender.close()
    sizes.push([name, (await used()) - before])
  }
  const rows = sizes.map(([name, bytes]) => [name, bytes / 1e6, `${figure(bytes / (sizes[0]?.[1] ?? 0))}×`])
  printTable("Redis memory for 10,000 sessions (target: 0.333×)", ["", "MB", "Against hand-written"], rows)
}
