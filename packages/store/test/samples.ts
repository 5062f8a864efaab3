import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createRegistry } from "@warmline/core"
import { onTestFinished } from "vitest"

export const cold = { state: undefined, epoch: "", seq: 0, cursor: "" }
export const space = { name: "agent", sessionTtl: 3_600_000, now: Date.now }

/** The path of a file that does not exist yet, and that goes when the test ends. */
export function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), "warmline-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return join(folder, "store.db")
}

/** A registry with one shared and one private section, whose texts end in `edition`. */
export function agent(store, edition = 1, options = {}) {
  const errors = []
  const onError = (error) => errors.push(error)
  const registry = createRegistry({ name: space.name, sessionTtl: space.sessionTtl, store, onError, ...options })
  registry.register({ name: "policy", shared: true, compute: () => `policy ${edition}` })
  registry.register({ name: "memory", compute: () => `memory ${edition}` })
  onTestFinished(() => registry.close())
  const turn = async (id = "chat") => {
    const { sections, degraded } = await registry.session(id).resolve()
    await registry.flush().catch(onError)
    return { ...Object.fromEntries(sections.map(({ name, text }) => [name, text])), degraded }
  }
  return { registry, errors, turn }
}
