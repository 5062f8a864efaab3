import { randomUUID } from "node:crypto"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"
import type { RedisServer } from "../../../../packages/stores/test/redis-server.ts"
import { figure, interleave, printTable, type Step, timeStep } from "../measure.ts"
import { bentocache, type Contender, cacheManager, handWritten, warmline, workload } from "./contenders.ts"

export const turnKinds = ["warm", "2 volatile", "cold", "just cleared"] as const
type Kind = (typeof turnKinds)[number]

const concurrency = 64
const sessions = Array.from({ length: 256 }, () => randomUUID())

async function stepFor(contender: Contender, kind: Kind): Promise<Step> {
  if (kind !== "cold") for (const session of sessions) await contender.turn(session)
  let next = 0
  return async () => {
    const session = kind === "cold" ? randomUUID() : (sessions[next++ % sessions.length] as string)
    if (kind === "just cleared") await contender.clear(session)
    const text = await contender.turn(session)
    // Reading a character makes the engine build a string that was only promised.
    return text.charCodeAt(text.length >> 1)
  }
}

async function row(server: RedisServer, count: number, kind: Kind): Promise<Array<string | number>> {
  await server.admin.flushall()
  const folder = mkdtempSync(join(tmpdir(), "warmline-bench-"))
  const sections = workload(count, kind === "2 volatile" ? 2 : 0)
  const contenders = [
    warmline(sections, redisStore(server.client())),
    handWritten(sections, server.client()),
    await cacheManager(sections, server),
    await bentocache(sections, server, false),
    await bentocache(sections, server, true),
    warmline(sections, sqliteStore(join(folder, "store.db"))),
  ]
  const timers: Record<number, () => Promise<number>> = {}
  for (const [at, contender] of contenders.entries()) {
    const step = await stepFor(contender, kind)
    timers[at] = async () => {
      const start = performance.now()
      const micros = await timeStep(step, 250, concurrency)
      const turns = ((performance.now() - start) * 1000) / micros
      // Writing the last audit records is part of the work.
      await contender.flush?.()
      return (turns * 1000) / (performance.now() - start)
    }
  }
  const rates = Object.values(await interleave(timers, count === 30 ? 5 : 3))
  for (const contender of contenders) await contender.close()
  rmSync(folder, { recursive: true })
  const [ours = 0, theirs = 0] = rates
  return [String(count), kind, `${figure(ours / theirs)}×`, ...rates]
}

/** Prints turns per second for every contender. A just-cleared turn includes its clear. */
export async function printSpeed(
  server: RedisServer,
  counts: readonly number[],
  kinds: readonly Kind[],
): Promise<void> {
  const rows = []
  for (const count of counts) for (const kind of kinds) rows.push(await row(server, count, kind))
  const peers = ["hand-written", "cache-manager", "bentocache", "bentocache with a local tier"]
  const head = ["Sections", "Turn", "Against hand-written", "warmline on Redis", ...peers, "warmline on SQLite"]
  printTable(`Turns per second, ${concurrency} at once (targets at 30 sections: 5× warm, 2× volatile)`, head, rows)
}
