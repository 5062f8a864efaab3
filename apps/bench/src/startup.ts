import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { createRegistry } from "warmline"
import { sqliteStore } from "warmline/sqlite"
import { interleave, printTable } from "./measure.ts"

const root = fileURLToPath(new URL("../../..", import.meta.url))
const cwd = mkdtempSync(join(tmpdir(), "warmline-bench-"))

function node(args: readonly string[], from: string): { millis: number; stdout: string } {
  const start = performance.now()
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: from, encoding: "utf8", maxBuffer: 1e9 })
  // `diff` exits 1 for requests that differ.
  if (status !== 0 && !(status === 1 && args.includes("diff"))) throw new Error(`${args.join(" ")} failed: ${stderr}`)
  return { millis: performance.now() - start, stdout }
}

/** The Effect modules that a built file needs, its chunks' included. */
function effectModules(file: URL, seen = new Set<string>()): string[] {
  if (seen.has(file.href)) return []
  seen.add(file.href)
  const names = [...readFileSync(file, "utf8").matchAll(/^(?:import|export) .*"(.+)";$/gm)].map(
    (match) => match[1] as string,
  )
  return names.flatMap((name) =>
    name.startsWith(".") ? effectModules(new URL(name, file), seen) : name.startsWith("effect") ? [name] : [],
  )
}

function importing(names: readonly string[]): () => number {
  const list = [...new Set(names)].map((name) => `import "${name}";`).join("")
  const program = `const start = process.cpuUsage(); await import(${JSON.stringify(join(cwd, "imports.mjs"))}); const { user, system } = process.cpuUsage(start); console.log((user + system) / 1000)`
  return () => {
    writeFileSync(join(cwd, "imports.mjs"), list)
    return Number(node(["--input-type=module", "-e", program], cwd).stdout)
  }
}

async function timeImports(): Promise<void> {
  const rows = []
  for (const subpath of [
    "",
    "/effect",
    "/anthropic",
    "/openai",
    "/ai-sdk",
    "/fetch",
    "/bedrock",
    "/store",
    "/redis",
    "/sqlite",
    "/sections",
    "/testing",
  ]) {
    const name = `warmline${subpath}`
    const needed = effectModules(new URL(import.meta.resolve(name)))
    const { effect, own } = await interleave({ effect: importing(needed), own: importing([name]) }, 5)
    rows.push([`\`${name}\``, effect, own, own - effect])
  }
  printTable("Imports, in milliseconds of CPU time", ["Import", "The Effect modules it needs", "In all", "More"], rows)
}

async function timeCommands(): Promise<void> {
  const rows = []
  const cli = join(root, "dist/cli.js")
  for (const size of [30, 300]) {
    const module = `import { createRegistry } from "warmline"
      const registry = createRegistry<object>({ name: "bench" })
      for (let n = 0; n < ${size}; n++) registry.register({ name: "s" + n, text: (n + " A line of the prompt.\\n").repeat(40) })
      export default registry`
    writeFileSync(join(cwd, "prompt.ts"), module)
    for (const name of ["a", "b"]) {
      const messages = Array.from({ length: size * 10 }, (_, n) => ({
        role: n % 2 ? "assistant" : "user",
        content: `${n} `.repeat(300),
      }))
      writeFileSync(
        join(cwd, `${name}.json`),
        JSON.stringify({ model: "claude-opus-5-5", messages: [...messages, { role: "user", content: name }] }),
      )
    }
    const registry = createRegistry({ name: "bench", store: sqliteStore(join(cwd, "sessions.db")) })
    registry.register({ name: "a", compute: () => "text ".repeat(200) })
    for (let n = 0; n < size * 10; n++) await registry.session(`s${n}`).resolve()
    await registry.close()

    const commands = {
      ...(size === 30 && { "--help": ["--help"], demo: ["demo"] }),
      [`render, ${size} sections`]: ["render", "prompt.ts"],
      [`check --update, ${size} sections`]: ["check", "prompt.ts", "--update"],
      [`diff, ${size * 10} messages`]: ["diff", "a.json", "b.json"],
      [`sessions list, ${size * 10} sessions`]: ["sessions", "list", "sessions.db"],
      [`audit --store, ${size * 10} sessions`]: ["audit", "--store", "sessions.db"],
    }
    for (const [label, args] of Object.entries(commands)) {
      const { bare, own } = await interleave(
        { bare: () => node(["-e", ""], cwd).millis, own: () => node([cli, ...args], cwd).millis },
        3,
      )
      rows.push([label, bare, own])
    }
  }
  printTable("Commands, in milliseconds", ["Command", "Node alone", "warmline"], rows)
}

try {
  mkdirSync(join(cwd, "node_modules"))
  symlinkSync(root, join(cwd, "node_modules/warmline"))
  symlinkSync(join(root, "node_modules/effect"), join(cwd, "node_modules/effect"))
  await timeImports()
  await timeCommands()
} finally {
  rmSync(cwd, { recursive: true, force: true })
}
