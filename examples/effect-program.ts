// An Effect program whose sections read from its own services.
//
//   node examples/effect-program.ts
import { Console, Context, Effect, Layer, Ref } from "effect"
import OpenAI from "openai"
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems"
import { prepare, type Registry, registryLayer } from "warmline/effect"
import { formatReceipt } from "warmline/openai"
import { type Connection, connection, handbook } from "./offline.ts"

type Ctx = { user: string }

class Plans extends Context.Service<Plans, Ref.Ref<Record<string, string>>>()("example/Plans") {
  static readonly layer = Layer.effect(Plans, Ref.make<Record<string, string>>({ ada: "Free" }))
}

class Prompts extends Context.Service<Prompts, Registry<Ctx>>()("example/Prompts") {
  static readonly layer = registryLayer(Prompts, { name: "effect-program" }, (registry) =>
    Effect.gen(function* () {
      yield* registry.register({ name: "handbook", text: handbook })
      yield* registry.register({
        name: "plan",
        uses: ["user"],
        refreshOn: ["plan-changed"],
        // The need for `Plans` shows in this layer's type.
        compute: ({ user }) => Plans.use(Ref.get).pipe(Effect.map((plans) => `The user's plan is ${plans[user]}.`)),
      })
    }),
  )
}

export const program = Effect.fn("program")(
  function* (provider: Connection) {
    const client = new OpenAI(provider)
    const registry = yield* Prompts
    const session = yield* registry.session(["ada", "chat-1"])
    const input: OpenAI.Responses.ResponseInput = []

    const ask = Effect.fn("ask")(function* (content: string) {
      input.push({ role: "user", content })
      const params = { model: "gpt-5.6-sol", input }
      const call = yield* prepare(session, { user: "ada" }, params)
      const response = yield* Effect.tryPromise((signal) => client.responses.create(call.params, { signal }))
      const receipt = yield* call.settle(response)
      input.push(...toResponseInputItems(response.output))
      yield* Console.log(`${content} ${response.output_text} [${formatReceipt(receipt)}]`)
    })

    yield* ask("Which plan am I on?")
    yield* Ref.set(yield* Plans, { ada: "Pro" })
    yield* session.emit("plan-changed")
    yield* ask("And now?")
    const { calls, breaks } = yield* session.audit()
    yield* Console.log(`${calls} calls, ${breaks.length} cache breaks`)
  },
  Effect.provide(Layer.provideMerge(Prompts.layer, Plans.layer)),
)

if (import.meta.main) await Effect.runPromise(program(connection("OPENAI_API_KEY")))
