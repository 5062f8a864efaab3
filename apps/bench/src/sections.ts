// A turn of each ready-made section when nothing has changed, beside a plain version that does the work again.
import { execFile } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { readFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { promisify } from "node:util"
import { createRegistry } from "warmline"
import {
  currentDate,
  directoryListing,
  environment,
  gitStatus,
  projectInstructions,
  type ReadyMade,
} from "warmline/sections"
import { printTable, race, type Step } from "./measure.ts"

async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" }
  return (await promisify(execFile)("git", args, { cwd, env, maxBuffer: 2 ** 26 })).stdout
}

/** Ten folders to a package and ten files to a folder, all committed but one. */
async function fill(cwd: string, packages: number): Promise<void> {
  for (let index = 0; index < packages * 10; index++) {
    const folder = join(cwd, `packages/p${Math.floor(index / 10)}/m${index % 10}`)
    mkdirSync(folder, { recursive: true })
    for (let file = 0; file < 10; file++) writeFileSync(join(folder, `f${file}.ts`), `export const n = ${file}\n`)
  }
  writeFileSync(join(cwd, "AGENTS.md"), "Run the tests before you commit.\n".repeat(200))
  writeFileSync(join(cwd, ".gitignore"), "node_modules/\ndist/\n*.log\n")
  // Git reads a file again on every status if it is as new as the index.
  await setTimeout(1100)
  await git(cwd, "init")
  await git(cwd, "add", "-A")
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
  for (let left = 5; left > 0; left--) await git(cwd, ...identity, "commit", "--quiet", "--allow-empty", "-m", "Work")
  writeFileSync(join(cwd, "notes.txt"), "")
}

type Plain = (input: { readonly cwd: string }) => string | Promise<string>

/** The plain versions mask nothing and trust the repository. */
const pairs: Record<string, readonly [ReadyMade<"cwd">, Plain]> = {
  currentDate: [currentDate({ timeZone: "UTC" }), () => new Date().toLocaleDateString("en-US", { timeZone: "UTC" })],
  environment: [environment(), async ({ cwd }) => `${cwd} ${await git(cwd, "rev-parse", "--is-inside-work-tree")}`],
  projectInstructions: [projectInstructions(), ({ cwd }) => readFile(join(cwd, "AGENTS.md"), "utf8")],
  directoryListing: [
    directoryListing(),
    async ({ cwd }) => (await git(cwd, "ls-files", "-co", "--exclude-standard")).split("\n", 200).join("\n"),
  ],
  gitStatus: [
    gitStatus(),
    async ({ cwd }) => (await Promise.all([git(cwd, "status", "-sb"), git(cwd, "log", "--oneline", "-5")])).join(""),
  ],
}

function turnOf(section: ReadyMade<"cwd"> | Plain, cwd: string): Step {
  const registry = createRegistry<{ cwd: string }>({ name: "bench" })
  if (typeof section !== "function") registry.register({ ...section, onError: "fail" })
  else registry.register({ name: "plain", uses: ["cwd"], cacheBreak: "it can change", compute: section })
  const session = registry.session("chat")
  return () => session.resolve({ cwd })
}

for (const packages of [1, 500]) {
  const cwd = mkdtempSync(join(tmpdir(), "warmline-bench-"))
  try {
    await fill(cwd, packages)
    const rows: Array<Array<string | number>> = []
    for (const [name, [readyMade, plain]] of Object.entries(pairs)) {
      const times = await race({ readyMade: turnOf(readyMade, cwd), plain: turnOf(plain, cwd) })
      rows.push([name, times.readyMade, times.plain, times.plain / times.readyMade])
    }
    const title = `Ready-made sections, unchanged, in a repository of ${(packages * 100).toLocaleString("en-US")} files`
    printTable(title, ["Section", "µs a turn", "Plain version, µs", "Times as fast"], rows)
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}
