import { createRegistry } from "warmline"
import type { Registry } from "warmline/effect"
import { currentDate, directoryListing, environment, gitStatus, projectInstructions } from "warmline/sections"

interface Context {
  readonly cwd: string
  readonly zone: string | null
  readonly request: { readonly id: number }
}

declare const effectful: Registry<Context>
const typed = createRegistry<Context>({ name: "typed" })
const untyped = createRegistry({ name: "untyped" })
const other = createRegistry<{ user: string }>({ name: "other" })

for (const section of [currentDate(), environment(), gitStatus(), directoryListing(), projectInstructions()]) {
  typed.register(section)
  untyped.register(section)
  effectful.register(section)
}
typed.register(currentDate({ timeZoneKey: "zone", order: 1 }))
effectful.register(gitStatus({ name: "vcs" }))
untyped.register(currentDate())
other.register(currentDate({ timeZone: "UTC" }))
// @ts-expect-error The context has no cwd.
other.register(gitStatus())
// @ts-expect-error The context has no such key.
typed.register(currentDate({ timeZoneKey: "tz" }))
// @ts-expect-error A ready-made section is volatile.
gitStatus({ shared: true })
