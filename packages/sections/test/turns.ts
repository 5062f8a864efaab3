import { setTimeout } from "node:timers/promises"
import { createRegistry } from "warmline"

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
