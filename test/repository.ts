import { execFile } from "node:child_process"
import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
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
