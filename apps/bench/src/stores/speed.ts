import { randomUUID } from "node:crypto"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { RedisServer } from "@warmline/test-support/redis-server"
import { redisStore } from "warmline/redis"
import { sqliteStore } from "warmline/sqlite"
import { figure, interleave, printTable, type Step, timeStep } from "../measure.ts"
import { bentocache, type Contender, cacheManager, handWritten, warmline, workload } from "./contenders.ts"

const turnKinds = ["warm", "2 volatile", "cold", "just cleared"] as const
type Kind = (typeof turnKinds)[number]

const concurrency = 64
const busySessions = 5_000

async function stepFor(contender: Contender, kind: Kind, sessions: readonly string[]): Promise<Step> {
  for (let from = 0; kind !== "cold" && from < sessions.length; from += concurrency) {
    await Promise.all(sessions.slice(from, from + concurrency).map((session) => contender.turn(session)))
  }
  let next = 0
  return async () => {
    const session = kind === "cold" ? randomUUID() : (sessions[next++ % sessions.length] as string)
    if (kind === "just cleared") await contender.clear(session)
    const { text, fingerprint } = await contender.turn(session)
    // Reading a character makes the engine build a string that was only promised.
    return text.charCodeAt(text.length >> 1) + fingerprint.length
  }
}

/** The first contender's speed against the second's, and then each one's turns per second. */
async function compare(contenders: readonly Contender[], kind: Kind, active: number): Promise<Array<string | number>> {
  const sessions = Array.from({ length: active }, () => randomUUID())
  const timers: Record<number, () => Promise<number>> = {}
  for (const [at, contender] of contenders.entries()) {
    const step = await stepFor(contender, kind, sessions)
    timers[at] = async () => {
      const start = performance.now()
      const micros = await timeStep(step, active === busySessions ? 1000 : 200, concurrency)
      const turns = ((performance.now() - start) * 1000) / micros
      // Writing the last audit records is part of the work.
      await contender.flush?.()
      return (turns * 1000) / (performance.now() - start)
    }
  }
  const rates = Object.values(await interleave(timers, 5))
  for (const contender of contenders) await contender.close()
  const [ours = 0, theirs = 0] = rates
  return [`${figure(ours / theirs)}×`, ...rates]
}

const head = ["Turn", "Against hand-written", "warmline on Redis", "hand-written"]

async function mainPair(server: RedisServer, count: number, kind: Kind) {
  await server.admin.flushall("SYNC")
  const sections = workload(count, kind === "2 volatile" ? 2 : 0)
  return { sections, pair: [warmline(sections, redisStore(server.client())), handWritten(sections, server.client())] }
}

const targets: Record<Kind, string> = { warm: "3×", "2 volatile": "2×", cold: "1×", "just cleared": "1×" }

/** Prints turns per second in the typical case. A just-cleared turn includes its clear. */
export async function printSpeed(server: RedisServer): Promise<void> {
  const rows = []
  for (const kind of turnKinds) {
    rows.push([kind, ...(await compare((await mainPair(server, 30, kind)).pair, kind, busySessions)), targets[kind]])
  }
  const title = `Turns per second with 30 sections, ${concurrency} at once over ${figure(busySessions)} sessions`
  printTable(title, [...head, "Target"], rows)
}

/** The same for other sizes, and with every peer. Fewer sessions let the slowest peers fill their caches in time. */
export async function printPeers(server: RedisServer): Promise<void> {
  const [rows, sessions] = [[] as Array<Array<string | number>>, 256]
  for (const count of [5, 30, 300]) {
    for (const kind of turnKinds) {
      const folder = mkdtempSync(join(tmpdir(), "warmline-bench-"))
      const { sections, pair } = await mainPair(server, count, kind)
      const others = [
        await cacheManager(sections, server),
        await bentocache(sections, server, false),
        await bentocache(sections, server, true),
        warmline(sections, sqliteStore(join(folder, "store.db"))),
      ]
      rows.push([String(count), kind, ...(await compare([...pair, ...others], kind, sessions))])
      rmSync(folder, { recursive: true })
    }
  }
  printTable(
    `Turns per second, ${concurrency} at once over ${sessions} sessions`,
    ["Sections", ...head, "cache-manager", "bentocache", "bentocache with a local tier", "warmline on SQLite"],
    rows,
  )
}
