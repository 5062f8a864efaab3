import { onTestFinished } from "vitest"
import { createRegistry } from "warmline"

export const cold = { state: undefined, epoch: "", seq: 0, cursor: "" }
export const space = { name: "agent", sessionTtl: 3_600_000, now: Date.now }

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
