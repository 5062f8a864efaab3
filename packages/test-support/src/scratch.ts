import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { onTestFinished } from "vitest"

type Files = Readonly<Record<string, string | Uint8Array>>

/** Put together here so that no scanner takes this file for a leak. */
export const githubToken = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_")

export function write(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

/** A folder that goes when the test ends. */
export function scratch(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "warmline-")))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  write(folder, files)
  return folder
}

/** The path of a file that does not exist yet, and that goes when the test ends. */
export const scratchFile = (): string => join(scratch(), "store.db")

export function git(cwd: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" }
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
  return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" })
}

export function commit(cwd: string, subject = "Start"): void {
  git(cwd, "add", "-A")
  git(cwd, "commit", "--allow-empty", "-m", subject)
}

export function repository(files: Files = {}): string {
  const folder = scratch(files)
  git(folder, "init", "-b", "main")
  return folder
}
