// `warmline audit` on generated logs, beside a loop that only reads and parses them.
// Usage: node apps/bench/src/audit.ts [megabytes] [format]
import { spawnSync } from "node:child_process"
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { type LogFormat, logFormats, sessionText } from "./audit/logs.ts"
import { interleave, printTable } from "./measure.ts"

const megabytes = Number(process.argv[2] ?? 1000)
const cli = fileURLToPath(new URL("cli.js", import.meta.resolve("warmline")))
const onlyFormat = process.argv[3]

const bareLoop = `
import { createReadStream, readdirSync } from "node:fs"
import { createInterface } from "node:readline"
for (const name of readdirSync(process.argv[2]))
  for await (const line of createInterface({ input: createReadStream(process.argv[2] + "/" + name) })) JSON.parse(line)`

const reportUse = `
import { writeSync } from "node:fs"
process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())))`

interface Run {
  readonly seconds: number
  readonly cpuSeconds: number
  readonly megabytes: number
  readonly out: string
}

function run(folder: string, ...args: string[]): Run {
  const start = performance.now()
  const { status, output } = spawnSync(process.execPath, ["--import", "./use.mjs", ...args], {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["ignore", "pipe", "inherit", "pipe"],
  })
  if (status !== 0) throw new Error(`${args.join(" ")} failed`)
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3] as string)
  const seconds = (performance.now() - start) / 1000
  return {
    seconds,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: maxRSS / 1024,
    out: output[1] as string,
  }
}

async function measure(
  name: string,
  format: LogFormat,
  textLength: number,
  sessionsPerFile: number,
): Promise<Array<string | number>> {
  const folder = mkdtempSync(join(tmpdir(), "warmline-bench-"))
  try {
    mkdirSync(join(folder, "logs"))
    writeFileSync(join(folder, "bare.mjs"), bareLoop)
    writeFileSync(join(folder, "use.mjs"), reportUse)
    let sessions = 0
    for (let bytes = 0; bytes < megabytes * 1e6; sessions++) {
      const text = sessionText(format, sessions, textLength)
      appendFileSync(join(folder, "logs", `${Math.floor(sessions / sessionsPerFile)}.jsonl`), text)
      bytes += Buffer.byteLength(text)
    }
    const calls = sessions * format.callsPerSession
    const cpu = { bare: 0, audit: 0 }
    let peak = 0
    const { bare, audit } = await interleave(
      {
        bare() {
          const result = run(folder, "bare.mjs", "logs")
          cpu.bare += result.cpuSeconds
          return result.seconds
        },
        audit() {
          const result = run(folder, cli, "audit", "logs", "--json")
          if (JSON.parse(result.out).calls !== calls) throw new Error("The audit lost calls.")
          cpu.audit += result.cpuSeconds
          peak = Math.max(peak, result.megabytes)
          return result.seconds
        },
      },
      3,
    )
    return [name, calls, bare, audit, audit / bare, cpu.audit / cpu.bare, peak]
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const rows = []
for (const [name, format] of Object.entries(logFormats)) {
  if (onlyFormat !== undefined && name !== onlyFormat) continue
  rows.push(await measure(name, format, 6700, 1))
  if (name === "Claude Code")
    rows.push(await measure(`${name}, no text, one file`, format, 0, Number.POSITIVE_INFINITY))
}

printTable(
  `warmline audit on ${megabytes} MB of generated logs, with 7 KB of new text a call and a file a session (targets: 1.5 times the bare loop, 300 MB)`,
  ["input", "calls", "bare loop (s)", "audit (s)", "time ratio", "CPU ratio", "peak memory (MB)"],
  rows,
)
