import { existsSync, globSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, expect, it } from "vitest"
import { bin, manifest, read, root, run, scratchFolder, startSimulator, userEnv } from "./repository.ts"

const pages = globSync(["README.md", "docs/**/*.md"], { cwd: root }).sort()

/** Each page's programs. A `text output` block gives what the program before it prints. */
const examples = pages.flatMap((page) => {
  const text = read(page)
  const programs = [...text.matchAll(/^( *)```ts\n([\s\S]*?)^\1```/gm)]
  return programs.map(({ index, 2: code }, at) => [
    `${page}:${text.slice(0, index).split("\n").length}`,
    code,
    /^```text output\n([\s\S]*?)^```/m.exec(text.slice(index, programs[at + 1]?.index))?.[1],
  ])
})

const project = scratchFolder()
let redis: Awaited<ReturnType<typeof startRedis>>
let simulator: Awaited<ReturnType<typeof startSimulator>>
let env: NodeJS.ProcessEnv

function link(owner, name) {
  const path = join(project, "node_modules", name)
  mkdirSync(dirname(path), { recursive: true })
  if (!existsSync(path)) symlinkSync(join(root, owner, "node_modules", name), path)
}

const noTelemetry = { OPENAI_AGENTS_DISABLE_TRACING: "1", MASTRA_TELEMETRY_DISABLED: "1", LANGSMITH_TRACING: "false" }

beforeAll(async () => {
  // A project that has installed the built package and every SDK.
  const modules = join(project, "node_modules")
  mkdirSync(modules)
  symlinkSync(root, join(modules, "warmline"))
  // The frameworks are other packages' dependencies, since a git install fetches all of the root's.
  for (const owner of [".", "packages/adapters", "packages/store"]) {
    for (const name of Object.keys(JSON.parse(read(`${owner}/package.json`)).devDependencies)) link(owner, name)
  }
  for (const name of Object.keys(manifest.dependencies)) link(".", name)
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }))

  redis = await startRedis()
  simulator = await startSimulator()
  const gemini = { GEMINI_API_KEY: "test" }
  env = { ...userEnv, ...simulator.env, ...gemini, ...noTelemetry, REDIS_URL: redis.url }
})

afterAll(async () => {
  simulator?.stop()
  await redis?.stop()
})

it.each(examples)("%s runs to its end", async (_, code, output) => {
  await redis.admin.flushall()
  const cwd = mkdtempSync(join(project, "example-"))
  const isTest = code.includes('from "vitest"')
  const file = isTest ? "example.test.ts" : "example.ts"
  writeFileSync(join(cwd, file), code)
  const options = { cwd, env, timeout: 50_000 }
  const printed = await (isTest ? run(bin("vitest"), ["run", file], options) : run(process.execPath, [file], options))
  if (output) expect(printed.trim()).toBe(output.trim())
})
