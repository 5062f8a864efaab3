import Anthropic from "@anthropic-ai/sdk"
import { metrics, trace } from "@opentelemetry/api"
import { expectTypeOf } from "vitest"
import { buildPrompt, createRegistry } from "warmline"
import { observe, prepare, prewarm, systemBlocks, warm, warmClient } from "warmline/anthropic"

const telemetry = { tracer: trace.getTracer("warmline"), meter: metrics.getMeter("warmline") }
const session = createRegistry<{ user: string }>({ name: "types", telemetry }).session("s")
const ctx = { user: "ann" }
const client = new Anthropic({ middleware: [observe({ onRecord: console.log })] })
const messages: Anthropic.MessageParam[] = []
const params = { model: "claude-opus-5-5", max_tokens: 1, messages }

await client.messages.create(params, { middleware: [warm(session, ctx, { ttl: "1h", keepAlive: true })] })
await client.messages.create({ ...params, system: systemBlocks(buildPrompt(await session.resolve(ctx))) })
expectTypeOf(warmClient(client, session, ctx)).toEqualTypeOf<Anthropic>()
await prewarm(client, session, ctx, params)

const call = await prepare(session, ctx, params, { keepAlive: { send: (body) => client.messages.create(body) } })
await call.settle(await client.messages.create(call.params))

const literal = await prepare(session, ctx, {
  model: "claude-opus-5-5",
  max_tokens: 1,
  thinking: { type: "adaptive" },
  tools: [{ name: "a", input_schema: { type: "object", required: ["a"] } }],
  messages: [{ role: "user", content: "Hi" }],
})
await literal.settle(await client.messages.stream(literal.params).finalMessage())

declare const typed: Anthropic.Beta.Messages.MessageCreateParamsNonStreaming
await prewarm(client, session, ctx, typed)
const beta = await prepare(session, ctx, typed)
await beta.settle(await client.beta.messages.create(beta.params))

// @ts-expect-error the context must be the registry's
warm(session, { tenant: "acme" })
