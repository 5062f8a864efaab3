import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { figure, printTable } from "./measure.ts"
import { turns } from "./memory/turns.ts"

/** Each case has a process of its own, so that what earlier ones left on the heap does not weigh on it. */
function measure(script: string, ...args: Array<string | number>): Record<string, number> {
  const path = fileURLToPath(new URL(`memory/${script}.ts`, import.meta.url))
  return JSON.parse(execFileSync(process.execPath, ["--expose-gc", path, ...args.map(String)], { encoding: "utf8" }))
}

const rows: Array<Array<string | number>> = []
// The first is the typical case, and the one that the targets are for.
for (const [sections, sessions] of [
  [30, 5_000],
  [30, 100],
  [30, 20_000],
  [5, 5_000],
  [300, 100],
] as const) {
  for (const kind of Object.keys(turns)) {
    const { join = 0, lruCache = 0, promiseApi = 0, effectApi = 0 } = measure("turns", sections, kind, sessions)
    const leads = [promiseApi, effectApi].map((own) => `${figure(lruCache / own)}×`)
    rows.push([String(sections), String(sessions), kind, join, lruCache, promiseApi, effectApi, ...leads])
  }
}
const head = [
  "Sections",
  "Sessions",
  "Turn",
  "Join alone",
  "lru-cache",
  "Promise API",
  "Effect API",
  "Promise's lead",
  "Effect's lead",
]
printTable(
  "Memory store: microseconds for a turn (targets at 30 sections and 5,000 sessions: 2×, 2×, 1×, 1×)",
  head,
  rows,
)

printTable(
  "Memory store: three turns in each session, four fifths of the sections shared",
  ["Sessions", "Sections", "lru-cache, MB", "warmline, MB", "Share", "lru-cache, ms", "warmline, ms"],
  [
    [1_000, 30],
    [10_000, 30],
    [1_000, 300],
  ].map((size) => {
    const { bytes: theirs = 0, millis: theirTime = 0 } = measure("heap", "lruCache", ...size)
    const { bytes = 0, millis = 0 } = measure("heap", "promiseApi", ...size)
    return [...size.map(String), theirs / 1e6, bytes / 1e6, bytes / theirs, theirTime, millis]
  }),
)
