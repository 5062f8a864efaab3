import { Context, Effect, type Layer } from "effect"
import { expectTypeOf } from "vitest"
import { createRegistry, type InvalidInputError, type InvalidSectionError } from "warmline"
import { type Registry, registryLayer } from "warmline/effect"

type Ctx = { tenant: string; seats: number; locale?: string; db: { query(): string } }
const registry = createRegistry<Ctx>({ name: "types" })

registry.register({
  name: "inferred",
  uses: ["tenant", "seats", "locale"],
  compute: (input) => {
    expectTypeOf(input).toEqualTypeOf<{ readonly tenant: string; readonly seats: number; readonly locale: string }>()
    return null
  },
})
registry.register({ name: "ok", cacheBreak: "time passes", compute: async (_, { now }) => String(now()) })
registry.register({ name: "ok", shared: true, shareFor: "1 hour", compute: () => Effect.succeed("text") })

// @ts-expect-error a compute gets only the keys that it uses
registry.register({ name: "a", uses: ["tenant"], compute: ({ seats }) => String(seats) })
// @ts-expect-error and none without `uses`
registry.register({ name: "a", compute: ({ tenant }) => tenant })
// @ts-expect-error a key must be in the context
registry.register({ name: "a", uses: ["nope"], compute: () => "" })
// @ts-expect-error and hold plain data
registry.register({ name: "a", uses: ["db"], compute: () => "" })
// @ts-expect-error a compute gives text
registry.register({ name: "a", compute: () => 1 })
// @ts-expect-error cacheBreak needs a reason
registry.register({ name: "a", cacheBreak: true, compute: () => "" })
// @ts-expect-error that is not empty
registry.register({ name: "a", cacheBreak: "", compute: () => "" })
// @ts-expect-error or blank
registry.register({ name: "a", cacheBreak: "  ", compute: () => "" })
// @ts-expect-error a volatile section cannot be shared
registry.register({ name: "a", cacheBreak: "why", shared: true, compute: () => "" })
// @ts-expect-error text or compute, not both
registry.register({ name: "a", text: "", compute: () => "" })
// @ts-expect-error a turn needs the context
registry.session("s").resolve()
createRegistry({ name: "no context" }).session("s").resolve()

interface Folder {
  name: string
  children: readonly Folder[]
}
type Rich = { user: string; locale?: string; tags: string[]; root: Folder; since: Date; days: Date[] }
const rich = createRegistry<Rich>({ name: "rich" })
rich.register({
  name: "structured",
  uses: ["user", "locale?", "tags", "root"],
  compute: (input) => {
    expectTypeOf(input).toEqualTypeOf<{
      readonly user: string
      readonly locale: string | undefined
      readonly tags: string[]
      readonly root: Folder
    }>()
    return null
  },
})
rich.invalidate("structured", { tags: ["a"], locale: undefined })
// @ts-expect-error an optional key must be in the context too
rich.register({ name: "a", uses: ["nope?"], compute: () => "" })
// @ts-expect-error an instance of a class is not plain data
rich.register({ name: "a", uses: ["since"], compute: () => "" })
// @ts-expect-error at any depth
rich.register({ name: "a", uses: ["days"], compute: () => "" })

class Policies extends Context.Service<Policies, { load(tenant: string): Effect.Effect<string> }>()("Policies") {}
class Prompts extends Context.Service<Prompts, Registry<Ctx>>()("Prompts") {}

// @ts-expect-error the Promise API has no services to give
registry.register({ name: "a", compute: () => Policies.use((policies) => policies.load("")) })

const layer = registryLayer(Prompts, { name: "types" }, (prompts) =>
  prompts.register({
    name: "a",
    uses: ["tenant"],
    compute: ({ tenant }) => Policies.use((policies) => policies.load(tenant)),
  }),
)
expectTypeOf(layer).toEqualTypeOf<Layer.Layer<Prompts, InvalidSectionError | InvalidInputError, Policies>>()
