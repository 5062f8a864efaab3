import { globSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, it } from "vitest"
import { bin, read, root, run, scratchFolder, startSimulator, userEnv } from "./repository.ts"

const examples = globSync(["README.md", "docs/*.md"], { cwd: root })
  .sort()
  .flatMap((page) => {
    const text = read(page)
    return [...text.matchAll(/^( *)```ts\n([\s\S]*?)^\1```/gm)].map((match) => [
      `${page}:${text.slice(0, match.index).split("\n").length}`,
      match[2],
    ])
  })

const project = scratchFolder()
let redis: Awaited<ReturnType<typeof startRedis>>
let simulator: Awaited<ReturnType<typeof startSimulator>>
let env: NodeJS.ProcessEnv

beforeAll(async () => {
  // A project that has installed the built package and every SDK.
  const modules = join(project, "node_modules")
  mkdirSync(modules)
  symlinkSync(root, join(modules, "warmline"))
  for (const name of readdirSync(join(root, "node_modules")).filter((name) => !/^\.|^warmline$/.test(name))) {
    symlinkSync(join(root, "node_modules", name), join(modules, name))
  }
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }))

  redis = await startRedis()
  simulator = await startSimulator()
  env = { ...userEnv, ...simulator.env, REDIS_URL: redis.url }
})

afterAll(async () => {
  simulator?.stop()
  await redis?.stop()
})

it.each(examples)("%s runs to its end", async (_, code) => {
  await redis.admin.flushall()
  const cwd = mkdtempSync(join(project, "example-"))
  const isTest = code.includes('from "vitest"')
  const file = isTest ? "example.test.ts" : "example.ts"
  writeFileSync(join(cwd, file), code)
  const options = { cwd, env, timeout: 50_000 }
  await (isTest ? run(bin("vitest"), ["run", file], options) : run(process.execPath, [file], options))
})
