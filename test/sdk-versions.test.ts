import { cpSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { startRedis } from "@warmline/test-support/redis-server"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { bin, blocksOf, createApp, pack, read, root, scratchFolder, startSimulator } from "./repository.ts"

const ai = (version, anthropic, openai, bedrock) => ({
  ai: version,
  "@ai-sdk/anthropic": anthropic,
  "@ai-sdk/openai": openai,
  "@ai-sdk/amazon-bedrock": bedrock,
  zod: "4.1.12",
})
const sdk = (version) => ({ "@anthropic-ai/sdk": version })
const locked = (name) => JSON.parse(read(`node_modules/${name}/package.json`)).version

/** The oldest and newest of each major line, and Anthropic's SDK on both sides of each change that bears on warmline. */
const apps = [
  {
    ...sdk("0.14.0"),
    ...ai("5.0.0", "2.0.0", "2.0.0", "3.0.0"),
    openai: "5.0.0",
    ioredis: "5.0.0",
    redis: "4.6.0",
    "@aws-sdk/client-bedrock-runtime": "3.779.0",
    "old-aws": "npm:@aws-sdk/client-bedrock-runtime@3.587.0",
    vitest: "3.0.0",
    effect: "3.0.0",
  },
  {
    ...sdk("0.71.0"),
    "@anthropic-ai/bedrock-sdk": "0.26.0",
    ...ai("5.0.299", "2.0.117", "2.0.140", "3.0.143"),
    openai: "5.23.2",
    ioredis: "5.11.1",
    vitest: "3.2.7",
    effect: "3.22.6",
  },
  { ...sdk("0.100.1"), ...ai("6.0.0", "3.0.0", "3.0.0", "4.0.0"), openai: "6.0.0", vitest: "4.0.0", vite: "7.1.12" },
  { ...sdk("0.137.0"), ...ai("6.0.347", "3.0.146", "3.0.141", "4.0.186"), openai: "6.49.0", vitest: "4.1.12" },
  { ...sdk("1.0.0"), ...ai("7.0.0", "4.0.0", "4.0.0", "5.0.0"), openai: "7.0.0", ioredis: "6.0.0", redis: "5.0.0" },
  {
    ...sdk("1.20.0"),
    "old-provider": "npm:@ai-sdk/anthropic@3.0.0",
    ...ai("7.0.187", "4.0.113", "4.0.127", "5.0.152"),
  },
  sdk("0.39.0"),
  sdk("0.101.0"),
  Object.fromEntries(
    Object.keys({ ...sdk(), ...ai(), openai: 0, ioredis: 0, redis: 0, vitest: 0, "@aws-sdk/client-bedrock-runtime": 0 })
      .filter((name) => name !== "zod")
      .map((name) => [name, locked(name)]),
  ),
]

/** The program in test/app that tries each package. */
const programs = {
  "@anthropic-ai/sdk": "anthropic.ts",
  "@anthropic-ai/bedrock-sdk": "bedrock-sdk.ts",
  ai: "ai.ts",
  "old-provider": "old-provider.ts",
  openai: "openai.ts",
  "@aws-sdk/client-bedrock-runtime": "aws.ts",
  "old-aws": "aws-without-cache.ts",
  ioredis: "ioredis.ts",
  redis: "node-redis.ts",
  vitest: "vitest.ts",
  effect: "effect.ts",
}

const scratch = scratchFolder()
const patience = 600_000
let tarball: string
let redis: Awaited<ReturnType<typeof startRedis>>
let simulator: Awaited<ReturnType<typeof startSimulator>>

beforeAll(async () => {
  ;[tarball, redis, simulator] = await Promise.all([pack(scratch), startRedis(), startSimulator()])
}, patience)

afterAll(async () => {
  simulator?.stop()
  await redis?.stop()
})

describe.each(apps.map((versions, index) => [index + 1, versions]))(
  "app %i",
  { timeout: patience },
  (index, versions) => {
    const cwd = join(scratch, `app-${index}`)
    const tried = Object.keys(programs).filter((name) => versions[name])
    let inside: Awaited<ReturnType<typeof createApp>>

    beforeAll(async () => {
      const pinned = Object.entries(versions).map(([name, version]) => `${name}@${version}`)
      inside = await createApp(cwd, [...pinned, tarball], { ...simulator.env, REDIS_URL: redis.url })
      cpSync(join(root, "test/app"), cwd, { recursive: true })
      writeFileSync(join(cwd, "app.mts"), blocksOf("README.md", "ts")[0])
      writeFileSync(join(cwd, "vitest.config.js"), 'export default { test: { include: ["vitest.ts"] } }')
      await redis.admin.flushall()
    }, patience)

    it.each(tried.map((name) => [name, versions[name]]))("works with %s %s", async (name) => {
      await (name === "vitest" ? inside("node_modules/.bin/vitest", "run") : inside("node", programs[name]))
    })

    it("runs the README's example", async () => {
      expect((await inside("node", "app.mts")).split("\n")[1]).toMatch(/cache_read=[1-9]/)
    })

    it("compiles", async () => {
      const typeRoots = [join(root, "node_modules/@types")]
      const options = { strict: true, noEmit: true, module: "nodenext", allowImportingTsExtensions: true }
      const files = ["app.mts", ...tried.map((name) => programs[name])]
      const compilerOptions = { ...options, target: "esnext", types: ["node"], typeRoots }
      writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files }))
      const printed = await inside(bin("tsc"), "-p", ".", "--listFiles").catch(({ message }) => message)
      expect(printed).toContain("warmline/dist/anthropic.d.ts")
      // Some old packages' own types have errors under today's compiler.
      const errors = printed.split("\n").filter((line) => line.includes("error TS"))
      expect(
        errors.filter(
          (line) => !/node_modules\/(?!warmline\/dist)[^(]*\.d\.[cm]?ts\(/.test(line) || line.includes("warmline/dist"),
        ),
      ).toEqual([])
    })
  },
)
