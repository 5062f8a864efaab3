import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { delimiter, dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { parseEnv } from "node:util"
import { afterAll } from "vitest"

export const root = fileURLToPath(new URL("..", import.meta.url))
export const read = (path) => readFileSync(join(root, path), "utf8")
export const manifest = JSON.parse(read("package.json"))
export const bin = (name) => join(root, "node_modules", ".bin", name)

/** The environment of a user's shell: without what npm, pnpm and vitest have set for this run. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(?:npm_(?:package|lifecycle|exec)|VITEST|NODE_PATH)/.test(name)),
)

/** A folder outside the checkout, which lasts as long as the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "warmline-"))
  afterAll(() => rmSync(folder, { recursive: true, force: true }), 120_000)
  return folder
}

/** Gives the program's stdout, or rejects with all that it printed. */
export function run(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd: root, env: userEnv, maxBuffer: 2 ** 26, ...options }, (error, stdout) => {
      if (error) reject(new Error(`${error.killed ? "It did not end in time. " : ""}${error.message}\n${stdout}`))
      else resolve(stdout)
    })
  })
}

/** Packs the built package into the folder. Packing in the checkout would build dist/ again, under other tests' feet. */
export async function pack(folder) {
  const staged = join(folder, "staged")
  for (const name of ["dist", "docs", "LICENSE"]) cpSync(join(root, name), join(staged, name), { recursive: true })
  writeFileSync(join(staged, "package.json"), JSON.stringify({ ...manifest, scripts: {} }))
  await run("npm", ["pack", "--pack-destination", folder], { cwd: staged })
  return join(folder, `warmline-${manifest.version}.tgz`)
}

/** A user's environment in which `node` is the one in this folder, and the checkout's programs are not on PATH. */
export function shellEnv(nodeFolder = dirname(process.execPath)) {
  const outside = userEnv.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"))
  const quiet = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" }
  return { ...userEnv, ...quiet, PATH: [nodeFolder, ...outside].join(delimiter) }
}

/** A new project in which plain `npm install` has added the packages. Gives a function that runs a program in it. */
export async function createApp(cwd, packages, variables = {}) {
  mkdirSync(cwd)
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }))
  const inside = (program, ...args) => run(program, args, { cwd, env: { ...shellEnv(), ...variables } })
  await inside("npm", "install", "--save-exact", ...packages)
  return inside
}

/** Starts `warmline simulate`. `env` points the SDKs at it. */
export async function startSimulator() {
  const child = spawn(process.execPath, [join(root, "dist/cli.js"), "simulate", "--port=0"])
  const addresses = parseEnv(String(await once(child.stdout, "data")))
  return { env: { ...addresses, ANTHROPIC_API_KEY: "test", OPENAI_API_KEY: "test" }, stop: () => child.kill() }
}

/** The page's fenced blocks in this language. */
export const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))].map(([, code]) => code)
