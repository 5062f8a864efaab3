import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { basename, delimiter, join } from "node:path"
import { build } from "rolldown"
import { beforeAll, describe, expect, it, onTestFinished } from "vitest"
import {
  bin,
  blocksOf,
  createApp,
  manifest,
  pack,
  read,
  root,
  run,
  scratchFolder,
  shellEnv,
  startSimulator,
} from "./repository.ts"

const scratch = scratchFolder()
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

const demoHit = /\[turn 2\] in=\d+ cache_read=[1-9]/

describe("the packed package", () => {
  let inside: Awaited<ReturnType<typeof createApp>>
  let tarball: string
  const write = (name, text) => writeFileSync(join(scratch, "packed", name), text)

  async function expectToCompile(file, options) {
    const typeRoots = [join(root, "node_modules/@types")]
    const usual = { strict: true, noEmit: true, module: "nodenext", target: "esnext", types: ["node"], typeRoots }
    write("tsconfig.json", JSON.stringify({ compilerOptions: { ...usual, ...options }, files: [file] }))
    expect(await inside(bin("tsc"), "-p", ".")).toBe("")
  }

  beforeAll(async () => {
    tarball = await pack(scratch)
    inside = await createApp(join(scratch, "packed"), [tarball])
  }, patience)

  it("exports each file of packages/public", () => {
    const files = readdirSync(join(root, "packages/public/src")).map((file) => basename(file, ".ts"))
    expect(subpaths.map((path) => path.slice(2) || "index").sort()).toEqual(files.sort())
  })

  it("passes publint and attw", { timeout: patience }, async () => {
    expect(await run(bin("publint"), ["run", tarball, "--strict"])).toContain("All good")
    await run(bin("attw"), [tarball, "--profile", "esm-only"])
  })

  it("brings no optional peer with it", () => {
    const installed = (peer) => existsSync(join(scratch, "packed/node_modules", peer))
    expect(Object.keys(manifest.peerDependencies).filter(installed)).toEqual([])
  })

  it("runs the demo", async () => {
    const output = await inside("node_modules/.bin/warmline", "demo")
    expect(output).toMatch(demoHit)
    expect(output).toMatch(/cache_read=[1-9].* tools=appended/)
    expect(output).toMatch(/cache_read=[1-9].* notes=plan\(diff\)/)
  })

  it("can be bundled with no SDK, and finds an old one from inside a bundle", { timeout: patience }, async () => {
    const cwd = join(scratch, "bundled")
    const app = await createApp(cwd, [tarball])
    writeFileSync(join(cwd, "app.js"), 'import { observe } from "warmline/anthropic"\nobserve({ onRecord() {} })')
    const runBundle = async () => {
      // Outside the app, where there is no node_modules to look in.
      const file = join(scratch, "bundle.mjs")
      await build({ cwd, input: "app.js", platform: "node", output: { file } })
      return app("node", file)
    }
    await runBundle()
    await app("npm", "install", "@anthropic-ai/sdk@0.71.0")
    await expect(runBundle()).rejects.toThrow("@anthropic-ai/sdk 0.71.0 ignores")
  })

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
      loaded.filter(
        (name) => !/^(?:warmline|effect\/.*|lru-cache|diff\/lib\/.*|node:(?!sqlite|child_process).*)$/.test(name),
      ),
    ).toEqual([])
  })

  it("has types that compile with no optional peer", { timeout: patience }, async () => {
    const needsPeer = ["./anthropic", "./openai", "./ai-sdk"]
    const names = subpaths.filter((path) => !needsPeer.includes(path)).map(specifier)
    write("types.ts", names.map((name, at) => `export * as subpath${at} from "${name}"`).join("\n"))
    await expectToCompile("types.ts", { skipLibCheck: false })
  })
})

describe("a fresh clone", { timeout: patience }, () => {
  const repository = join(scratch, "repository")
  const [fromGit] = blocksOf("README.md", "sh")
  const [fromTarball] = blocksOf("docs/install.md", "sh")
  const [, demo] = /`(npx [^`]+ demo)`/.exec(read("README.md"))

  beforeAll(async () => {
    const filter = (path) => !/^(?:node_modules|dist|\.git|\.tools|\.turbo)$/.test(basename(path))
    cpSync(root, repository, { recursive: true, filter })
    const settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    for (const args of [["init"], ["add", "."], ["commit", "--message=Copy the work tree"]]) {
      await run("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: repository })
    }
  })

  /** Follows the commands in a new clone, then runs the demo and the README's example in the app that they made. */
  async function follow(name, commands, nodeFolder, runExample) {
    const clone = join(scratch, name, "warmline")
    await run("git", ["clone", repository, clone])
    const simulator = await startSimulator()
    onTestFinished(simulator.stop)
    const env = { ...shellEnv(nodeFolder), ...simulator.env }
    const shell = (cwd, script) => run("sh", ["-ec", script], { cwd, env })
    await shell(clone, commands)
    const app = join(scratch, name, "my-app")
    expect(await shell(app, demo)).toMatch(demoHit)
    writeFileSync(join(app, "app.mts"), blocksOf("README.md", "ts")[0])
    expect((await shell(app, runExample)).split("\n")[1]).toMatch(/cache_read=[1-9]/)
    return app
  }

  it("installs from git as the README says", () => follow("git", fromGit, undefined, "node app.mts"))

  it("installs from a tarball as the manual says", () => follow("tarball", fromTarball, undefined, "node app.mts"))

  it.skipIf(!node20)("installs from git beside old SDKs under Node 20.20 (skipped unless one is on PATH)", async () => {
    const old = "@anthropic-ai/sdk@0.71.0 ai@5.0.299 openai@5.23.2 ioredis@5.11.1 vitest@3.2.7 effect@3.22.6"
    // Node 20 does not run TypeScript by itself.
    const runExample = "node --version | grep -q ^v20; npx --no-install jiti app.mts"
    const app = await follow("git-20", fromGit.replace("@anthropic-ai/sdk", old), node20, runExample)
    expect(readFileSync(join(app, "node_modules/@anthropic-ai/sdk/version.js"), "utf8")).toContain("0.71.0")
  })
})
