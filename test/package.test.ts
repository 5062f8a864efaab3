import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs"
import { basename, delimiter, dirname, join } from "node:path"
import { pathToFileURL } from "node:url"
import { beforeAll, describe, expect, it } from "vitest"
import { bin, manifest, root, run, scratchFolder, userEnv } from "./repository.ts"

const scratch = scratchFolder()
const tarball = join(scratch, `warmline-${manifest.version}.tgz`)
const patience = 600_000
const subpaths = Object.keys(manifest.exports).filter((path) => path !== "./package.json")
const specifier = (path) => `warmline${path.slice(1)}`

async function findNode20() {
  for (const folder of process.env.PATH.split(delimiter)) {
    const version = await run(join(folder, "node"), ["--version"]).catch(() => "")
    if (version.startsWith("v20.20.")) return folder
  }
}
const node20 = await findNode20()

/** A new project that has installed only warmline. Gives a function that runs a program in it. */
async function consumer(name, source, nodeFolder = dirname(process.execPath)) {
  const cwd = join(scratch, name)
  mkdirSync(cwd)
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }))
  const outside = userEnv.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"))
  const env = { ...userEnv, PATH: [nodeFolder, ...outside].join(delimiter) }
  const inside = (program, ...args) => run(program, args, { cwd, env })
  await inside("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source)
  expect(Object.keys(manifest.peerDependencies).filter((peer) => existsSync(join(cwd, "node_modules", peer)))).toEqual(
    [],
  )
  return inside
}

async function expectDemo(inside) {
  expect(await inside("node_modules/.bin/warmline", "demo")).toMatch(/\[turn 2\] in=\d+ cache_read=[1-9]/)
}

describe("the packed package", () => {
  let inside: Awaited<ReturnType<typeof consumer>>
  const write = (name, text) => writeFileSync(join(scratch, "packed", name), text)

  async function expectToCompile(file, options) {
    const typeRoots = [join(root, "node_modules/@types")]
    const usual = { strict: true, noEmit: true, module: "nodenext", target: "esnext", types: ["node"], typeRoots }
    write("tsconfig.json", JSON.stringify({ compilerOptions: { ...usual, ...options }, files: [file] }))
    expect(await inside(bin("tsc"), "-p", ".")).toBe("")
  }

  beforeAll(async () => {
    // Packing in the checkout would build dist/ again, under the feet of other tests.
    const staged = join(scratch, "staged")
    for (const name of ["dist", "docs", "LICENSE"]) cpSync(join(root, name), join(staged, name), { recursive: true })
    writeFileSync(join(staged, "package.json"), JSON.stringify({ ...manifest, scripts: {} }))
    await run("npm", ["pack", "--pack-destination", scratch], { cwd: staged })
    inside = await consumer("packed", tarball)
  }, patience)

  it("exports each file of packages/public", () => {
    const files = readdirSync(join(root, "packages/public/src")).map((file) => basename(file, ".ts"))
    expect(subpaths.map((path) => path.slice(2) || "index").sort()).toEqual(files.sort())
  })

  it("passes publint and attw", { timeout: patience }, async () => {
    expect(await run(bin("publint"), ["run", tarball, "--strict"])).toContain("All good")
    await run(bin("attw"), [tarball, "--profile", "esm-only"])
  })

  it("runs the demo", () => expectDemo(inside))

  it("checks a user's TypeScript module", async () => {
    write(
      "prompt.ts",
      `import { createRegistry } from "warmline"
      const registry = createRegistry<object>({ name: "user" })
      registry.register({ name: "identity", text: "Be kind." })
      export default registry`,
    )
    expect(await inside("node_modules/.bin/warmline", "check", "prompt.ts", "--update")).toContain("1 section")
  })

  it("loads every subpath with no optional peer", async () => {
    await inside("node", "--input-type=module", "-e", subpaths.map((path) => `import "${specifier(path)}"`).join("\n"))
  })

  it("loads nothing for `warmline` that only another subpath needs", async () => {
    write(
      "loads.js",
      `import { registerHooks } from "node:module"
      registerHooks({ resolve: (name, context, next) => (console.log(name), next(name, context)) })
      await import("warmline")`,
    )
    const loaded = (await inside("node", "loads.js")).split("\n").filter((name) => /^[@\w]/.test(name))
    expect(loaded).toContain("effect/Effect")
    expect(
      loaded.filter((name) => !/^(?:warmline|effect\/.*|lru-cache|node:(?!sqlite|child_process).*)$/.test(name)),
    ).toEqual([])
  })

  it("has types that compile with no optional peer", { timeout: patience }, async () => {
    const needsPeer = ["./anthropic", "./openai", "./ai-sdk", "./redis"]
    const names = subpaths.filter((path) => !needsPeer.includes(path)).map(specifier)
    write("types.ts", names.map((name, at) => `export * as subpath${at} from "${name}"`).join("\n"))
    await expectToCompile("types.ts", { skipLibCheck: false })
  })

  it("gives vitest the types of its matchers", { timeout: patience }, async () => {
    write(
      "matchers.ts",
      `import { expect } from "vitest"
      import { createSimulator, matchers } from "warmline/testing"
      expect.extend(matchers)
      expect(createSimulator()).toKeepCache()
      // @ts-expect-error: a sum is a number
      expect(createSimulator()).toWasteLessThan("1")`,
    )
    const vitest = join(root, "node_modules/vitest/dist/index.d.ts")
    await expectToCompile("matchers.ts", { skipLibCheck: true, paths: { vitest: [vitest] } })
  })
})

describe("an install from git", { timeout: patience }, () => {
  const repository = join(scratch, "repository")
  const address = `git+${pathToFileURL(repository)}`

  beforeAll(async () => {
    const filter = (path) => !/^(?:node_modules|dist|\.git|\.tools|\.turbo)$/.test(basename(path))
    cpSync(root, repository, { recursive: true, filter })
    const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    for (const args of [["init"], ["add", "."], ["commit", "--message=Copy the work tree"]]) {
      await run("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: repository })
    }
  })

  it("builds, and runs the demo", async () => expectDemo(await consumer("git", address)))

  it.skipIf(!node20)("does so under Node 20.20 (skipped unless one is on PATH)", async () => {
    const inside = await consumer("git-20", address, node20)
    expect(await inside("node", "--version")).toMatch(/^v20\./)
    await expectDemo(inside)
  })
})
