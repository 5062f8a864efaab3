import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { afterAll } from "vitest"

/** A scratch folder, and the command run inside it. */
export function workbench() {
  const folder = mkdtempSync(join(tmpdir(), "warmline-"))
  afterAll(() => rmSync(folder, { recursive: true }))
  return {
    folder,
    write(name, content) {
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      writeFileSync(join(folder, name), typeof content === "string" ? content : jsonLines(content))
      return name
    },
    run(args, input) {
      const main = join(import.meta.dirname, "../src/main.ts")
      const { status, stdout, stderr } = spawnSync(process.execPath, [main, ...args], {
        cwd: folder,
        input,
        // Without arguments the command looks for logs in the home folder, and wherever a variable points.
        env: { HOME: folder, USERPROFILE: folder },
        encoding: "utf8",
      })
      return { code: status, out: stdout, err: stderr }
    },
  }
}

export function jsonLines(entries) {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")
}
