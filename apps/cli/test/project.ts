import { spawnSync } from "node:child_process"
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { sourceOf } from "@warmline/test-support/processes"
import { onTestFinished } from "vitest"

export const main = fileURLToPath(new URL("../src/main.ts", import.meta.url))

/** A user's folder, in which the command runs. */
export function project() {
  const folder = mkdtempSync(join(tmpdir(), "warmline-project-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const write = (name, text) => writeFileSync(join(folder, name), text)
  return {
    write,
    read: (name) => readFileSync(join(folder, name), "utf8"),
    /** Writes prompt.mjs, a registry with these sections. */
    sections: (sections, rest = "") =>
      write(
        "prompt.mjs",
        `import { readFileSync } from "node:fs"
        import { createRegistry } from "${sourceOf("warmline")}"
        const registry = createRegistry({ name: "test" })
        for (const section of [${sections}]) registry.register(section)
        export default registry
        ${rest}`,
      ),
    run: (...args) => spawnSync(process.execPath, [main, ...args], { cwd: folder, encoding: "utf8" }),
  }
}
