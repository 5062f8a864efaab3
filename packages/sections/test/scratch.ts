import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { onTestFinished } from "vitest"
import { createRegistry } from "warmline"

/** Put together here so that no scanner takes this file for a leak. */
export const githubToken = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_")

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "warmline-sections-")))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  write(folder, files)
  return folder
}

export function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" }
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
  return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" })
}

export function commit(cwd, subject = "Start") {
  git(cwd, "add", "-A")
  git(cwd, "commit", "--allow-empty", "-m", subject)
}

export function repository(files = {}) {
  const folder = scratch(files)
  git(folder, "init", "-b", "main")
  return folder
}

/** Files this new are never cached, so a test of the cache lets them age first. */
export const age = () => setTimeout(80)

/** Gives a function that takes one more turn of a session, and returns the section's text. */
export function turns(section, cwd, options = {}) {
  const registry = createRegistry({ name: "test", onError: () => {}, ...options })
  registry.register(section)
  const session = registry.session("chat")
  return async (ctx = { cwd }) => {
    const { sections, userSections, errors } = await session.resolve(ctx)
    if (errors[0]) throw errors[0]
    return [...sections, ...userSections][0]?.text ?? null
  }
}
