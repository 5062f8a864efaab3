import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createRegistry, type Registry } from "@warmline/core"

export interface Project {
  readonly cwd: string
}

const rules = [
  "Read a file before you change it, and keep each change as small as the task allows.",
  "Run the tests after every change, and say plainly which ones fail and why.",
  "Follow the conventions of the code around you before any general preference of your own.",
  "Never delete a file, or run a command that cannot be undone, without asking first.",
]

const commands = ["build", "test", "lint", "format", "bench", "deploy", "migrate", "seed", "clean", "release"]

/** A handbook long enough to be worth caching, as a real agent's instructions are. */
const handbook = commands
  .flatMap((command) =>
    ["web", "api", "worker", "docs"].map(
      (part) =>
        `To ${command} the ${part} package, run \`make ${command} PART=${part}\` from the root, and read its output to the end before you go on.`,
    ),
  )
  .join("\n")

async function listFiles(cwd: string): Promise<string> {
  const names = (await readdir(cwd)).sort()
  const lines = names.map(
    async (name) => `${name} (${(await readFile(join(cwd, name), "utf8")).split("\n").length} lines)`,
  )
  return (await Promise.all(lines)).join("\n")
}

export function demoRegistry(now: () => number): Registry<Project> {
  const registry = createRegistry<Project>({ name: "demo", now })
  registry.register({ name: "identity", layer: "identity", text: "You are a careful coding agent." })
  for (const [order, text] of rules.entries())
    registry.register({ name: `rule-${order + 1}`, layer: "instructions", order, text })
  registry.register({ name: "handbook", text: handbook })
  registry.register({ name: "notes", uses: ["cwd"], compute: ({ cwd }) => readFile(join(cwd, "NOTES.md"), "utf8") })
  registry.register({
    name: "files",
    uses: ["cwd"],
    cacheBreak: "the folder changes as the agent edits",
    compute: ({ cwd }) => listFiles(cwd),
  })
  return registry
}

/** Runs `use` in a scratch folder, which is deleted afterwards. */
export async function inScratchProject<T>(use: (project: Project) => Promise<T>): Promise<T> {
  const cwd = await mkdtemp(join(tmpdir(), "warmline-demo-"))
  try {
    await writeFile(join(cwd, "NOTES.md"), "Prices are whole cents.\n")
    await writeFile(join(cwd, "cart.ts"), "export const cart = []\n")
    return await use({ cwd })
  } finally {
    await rm(cwd, { recursive: true, force: true })
  }
}
