import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { bin, manifest, root, run, scratchFolder } from "../test/repository.ts"

const scratch = scratchFolder()

it.each([
  ["openai-calls.ts", ["openai"]],
  ["chat-server.ts", ["ai", "@ai-sdk/anthropic", "ioredis"]],
  ["migration.ts", ["@anthropic-ai/sdk"]],
])("%s compiles against the built types with only %j installed", { timeout: 300_000 }, async (file, sdks) => {
  const cwd = join(scratch, file)
  for (const name of ["dist", "package.json"]) {
    cpSync(join(root, name), join(cwd, "node_modules/warmline", name), { recursive: true })
  }
  for (const name of [...sdks, ...Object.keys(manifest.dependencies), "@types/node"]) {
    const link = join(cwd, "node_modules", name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(root, "node_modules", name), link)
  }
  for (const name of [file, "offline.ts"]) cpSync(join(root, "examples", name), join(cwd, name))
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    types: ["node"],
    allowImportingTsExtensions: true,
  }
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ type: "module" }))
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files: [file] }))

  const output = await run(bin("tsc"), ["-p", "."], { cwd }).catch((error) => error.message)
  expect(output).toMatch(/^$|error TS/)
  // An SDK's own declarations may want type packages that are not installed.
  expect(output.split("\n").filter((line) => /error TS/.test(line) && !line.includes(".pnpm"))).toEqual([])
})
