import type { Registry, Resolved, ResolveOptions, SessionId } from "warmline"

/** Each section's text, by name. */
export const texts = (resolved: Resolved) => Object.fromEntries(resolved.sections.map(({ name, text }) => [name, text]))

/** Takes one turn of a session, and gives its texts. */
export const read = async (registry: Registry<unknown>, id: SessionId, ctx?: unknown, options?: ResolveOptions) =>
  texts(await registry.session(id).resolve(ctx, options))

/** A compute that gives "1", "2", and so on. */
export function counter() {
  const compute = (): string => String(++compute.calls)
  compute.calls = 0
  return compute
}
