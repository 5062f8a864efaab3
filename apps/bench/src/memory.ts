import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { figure, printTable, race, type Step } from "./measure.ts"
import { type Contender, effectApi, join, lruCache, promiseApi } from "./memory/contenders.ts"

let fresh = 0

function rotation(sessions: number): () => string {
  const users = Array.from({ length: sessions }, (_, index) => `user-${index}`)
  let next = 0
  return () => users[next++ % sessions] as string
}

const turns: Record<string, { volatile: number; sessions: number; step(contender: Contender, user: string): unknown }> =
  {
    warm: { volatile: 0, sessions: 100, step: (contender, user) => contender.turn(user) },
    "warm, 5,000 sessions": { volatile: 0, sessions: 5_000, step: (contender, user) => contender.turn(user) },
    "2 volatile": { volatile: 2, sessions: 100, step: (contender, user) => contender.turn(user) },
    cold: { volatile: 0, sessions: 1, step: (contender) => contender.turn(`new-${++fresh}`) },
    "just cleared": {
      volatile: 0,
      sessions: 100,
      step: (contender, user) => contender.clear(user).then(() => contender.turn(user)),
    },
  }

const rows: Array<Array<string | number>> = []
for (const sections of [5, 30, 300]) {
  for (const [kind, { volatile, sessions, step }] of Object.entries(turns)) {
    if (sessions > 100 && sections !== 30) continue
    const steps: Record<string, Step> = {}
    for (const [name, make] of Object.entries({ join, lruCache, promiseApi, effectApi })) {
      const contender = make({ sections, volatile })
      const next = rotation(sessions)
      for (let left = sessions * 3; left > 0; left--) await contender.turn(next())
      steps[name] = () => step(contender, next())
    }
    const { join: floor = 0, lruCache: peer = 0, promiseApi: promise = 0, effectApi: effect = 0 } = await race(steps)
    rows.push([
      String(sections),
      kind,
      floor,
      peer,
      promise,
      effect,
      `${figure(peer / promise)}×`,
      `${figure(peer / effect)}×`,
    ])
  }
}
const head = [
  "Sections",
  "Turn",
  "Join alone",
  "lru-cache",
  "Promise API",
  "Effect API",
  "Promise's lead",
  "Effect's lead",
]
printTable("Memory store: microseconds for a turn", head, rows)

function footprint(name: string, sessions: number): { bytes: number; millis: number } {
  const script = fileURLToPath(new URL("memory/heap.ts", import.meta.url))
  return JSON.parse(
    execFileSync(process.execPath, ["--expose-gc", script, name, String(sessions), "30"], { encoding: "utf8" }),
  )
}

printTable(
  "Memory store: three turns in each session, 24 of 30 sections shared",
  ["Sessions", "lru-cache, MB", "warmline, MB", "Share", "lru-cache, ms", "warmline, ms"],
  [1_000, 10_000].map((sessions) => {
    const [peer, own] = [footprint("lruCache", sessions), footprint("promiseApi", sessions)]
    return [sessions, peer.bytes / 1e6, own.bytes / 1e6, own.bytes / peer.bytes, peer.millis, own.millis]
  }),
)
