// `warmline audit` on generated transcripts, beside a loop that only reads and parses them.
// Usage: node apps/bench/src/audit.ts [megabytes]
import { spawnSync } from "node:child_process"
import { randomUUID } from "node:crypto"
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { interleave, printTable } from "./measure.ts"

const megabytes = Number(process.argv[2] ?? 1000)
const cli = fileURLToPath(new URL("cli.js", import.meta.resolve("warmline")))
const callsPerSession = 150

const bareLoop = `
import { createReadStream, readdirSync } from "node:fs"
import { createInterface } from "node:readline"
for (const name of readdirSync(process.argv[2]))
  for await (const line of createInterface({ input: createReadStream(process.argv[2] + "/" + name) })) JSON.parse(line)`

const reportUse = `
import { writeSync } from "node:fs"
process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())))`

/** One session in Claude Code's shape: a tool result, two progress lines and a reply of two lines for each call. */
function session(textLength: number): string {
  const sessionId = randomUUID()
  const text = 'const label = "naïve"\n\treturn total + 1 // a line of code\n'.repeat(textLength / 57)
  const lines: string[] = []
  let parentUuid: string | null = null
  let time = Date.UTC(2027, 0, 4)
  const add = (type: string, fields: object): void => {
    const uuid = randomUUID()
    const timestamp = new Date(time).toISOString()
    lines.push(
      JSON.stringify({
        parentUuid,
        isSidechain: false,
        sessionId,
        version: "2.1.39",
        type,
        ...fields,
        uuid,
        timestamp,
      }),
    )
    parentUuid = uuid
  }
  for (let call = 0; call < callsPerSession; call++) {
    const expired = call % 40 === 0
    const read = expired ? 0 : 20_000 + call * 500
    const written = 20_500 + call * 500 - read
    time += expired ? 900_000 : 9000
    add("user", { message: { role: "user", content: [{ type: "tool_result", content: text }] } })
    const id = `msg_${randomUUID().slice(0, 24)}`
    for (const output_tokens of [8, 120]) {
      const cache_creation = { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 }
      const usage = {
        input_tokens: 3,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: read,
        cache_creation,
        output_tokens,
      }
      const content = [{ type: "text", text: text.slice(0, textLength / 10) }]
      add("assistant", {
        message: { id, type: "message", role: "assistant", model: "claude-opus-4-8", content, usage },
      })
      add("progress", {})
    }
  }
  return `${lines.join("\n")}\n`
}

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

async function measure(name: string, textLength: number, sessionsPerFile: number): Promise<Array<string | number>> {
  const folder = mkdtempSync(join(tmpdir(), "warmline-bench-"))
  try {
    mkdirSync(join(folder, "logs"))
    writeFileSync(join(folder, "bare.mjs"), bareLoop)
    writeFileSync(join(folder, "use.mjs"), reportUse)
    let sessions = 0
    for (let bytes = 0; bytes < megabytes * 1e6; sessions++) {
      const text = session(textLength)
      appendFileSync(join(folder, "logs", `${Math.floor(sessions / sessionsPerFile)}.jsonl`), text)
      bytes += Buffer.byteLength(text)
    }
    const calls = sessions * callsPerSession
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

printTable(
  `warmline audit on ${megabytes} MB of generated transcripts (targets: 1.5 times the bare loop, 300 MB)`,
  ["input", "calls", "bare loop (s)", "audit (s)", "time ratio", "CPU ratio", "peak memory (MB)"],
  [
    await measure("8 KB of text a call, a file a session", 6700, 1),
    await measure("no text, one file", 0, Number.POSITIVE_INFINITY),
  ],
)
