// A multi-tenant chat server on the AI SDK. All its state is in Redis, so any number of copies can serve one chat.
//
//   REDIS_URL=redis://localhost:6379 node examples/chat-server.ts
//   curl -H 'authorization: Bearer acme-ada' -d 'Where is my refund?' localhost:3000/chats/1
//   curl -H 'authorization: Bearer acme-admin' -X PUT -d 'Refunds take two days.' localhost:3000/policy
//   curl -H 'authorization: Bearer acme-admin' localhost:3000/audit
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http"
import { createAnthropic } from "@ai-sdk/anthropic"
import { isStepCount, jsonSchema, type ModelMessage, streamText, tool, wrapLanguageModel } from "ai"
import { Redis } from "ioredis"
import { createRegistry } from "warmline"
import { formatReceipt, warm } from "warmline/ai-sdk"
import { redisStore } from "warmline/redis"
import { currentDate } from "warmline/sections"
import { type Connection, connection, handbook } from "./offline.ts"

type Caller = { tenant: string; user: string }

/** Stands in for your sign-in. The tenant must come from there, and never from the request's own say-so. */
const callers = new Map<string | undefined, Caller>([
  ["Bearer acme-ada", { tenant: "acme", user: "ada" }],
  ["Bearer acme-admin", { tenant: "acme", user: "admin" }],
  ["Bearer globex-ada", { tenant: "globex", user: "ada" }],
])

const largestBody = 100_000
const key = (...parts: string[]): string => `chat-server:${JSON.stringify(parts)}`

async function textOf(request: IncomingMessage): Promise<string | undefined> {
  let text = ""
  for await (const chunk of request.setEncoding("utf8")) if (text.length <= largestBody) text += chunk
  return text.length > largestBody ? undefined : text
}

export function createChatServer(redis: Redis, provider: Connection, log: (line: string) => void): Server {
  const anthropic = createAnthropic(provider)
  const registry = createRegistry<Caller>({ name: "chat-server", store: redisStore(redis) })
  // One cache entry for everyone, one for each tenant, and one for each chat.
  registry.register({ name: "identity", layer: "identity", text: "You are a careful support agent." })
  registry.register({ name: "handbook", text: handbook })
  registry.register({
    name: "policy",
    uses: ["tenant"],
    shared: true,
    compute: ({ tenant }) => redis.get(key("policy", tenant)),
  })
  registry.register({
    name: "memory",
    uses: ["tenant", "user"],
    // The model wrote this at a user's request, so it must not have the system prompt's authority.
    placement: "user",
    compute: async ({ tenant, user }) => (await redis.lrange(key("memory", tenant, user), 0, -1)).join("\n"),
  })
  registry.register(currentDate({ timeZone: "UTC" }))

  async function chat(caller: Caller, id: string, question: string, response: ServerResponse): Promise<void> {
    const { tenant, user } = caller
    const remember = tool({
      description: "Saves a fact about the user for all their chats.",
      inputSchema: jsonSchema<{ fact: string }>({
        type: "object",
        properties: { fact: { type: "string" } },
        required: ["fact"],
      }),
      async execute({ fact }) {
        await redis.rpush(key("memory", tenant, user), fact)
        await registry.invalidate("memory", caller)
        return "Saved."
      },
    })
    const middleware = warm(registry.session([tenant, user, id]), caller, {
      onReceipt: (receipt) => log(`${tenant}/${user}/${id} ${formatReceipt(receipt)}`),
    })
    const stored = await redis.lrange(key("history", tenant, user, id), 0, -1)
    const asked: ModelMessage = { role: "user", content: question }
    const result = streamText({
      model: wrapLanguageModel({ model: anthropic("claude-opus-5-6"), middleware }),
      messages: [...stored.map((message): ModelMessage => JSON.parse(message)), asked],
      tools: { remember },
      stopWhen: isStepCount(5),
      maxOutputTokens: 1024,
      onError() {},
    })
    for await (const part of result.fullStream) {
      if (part.type === "error") throw part.error
      if (part.type === "text-delta") response.write(part.text)
    }
    // The app stores only its own messages. The sections and their updates are warmline's to put back.
    const added = [asked, ...(await result.responseMessages)].map((message) => JSON.stringify(message))
    await redis.rpush(key("history", tenant, user, id), ...added)
    response.end("\n")
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    response.setHeader("content-type", "text/plain; charset=utf-8")
    const caller = callers.get(request.headers.authorization)
    if (!caller) return response.writeHead(401).end("Send a known bearer token.\n")
    const body = await textOf(request)
    if (body === undefined) return response.writeHead(413).end(`Send at most ${largestBody} characters.\n`)
    const route = `${request.method} ${request.url}`
    const id = /^POST \/chats\/([\w-]{1,64})$/.exec(route)?.[1]
    if (id) return body.trim() ? chat(caller, id, body, response) : response.writeHead(400).end("Send a message.\n")
    if (route !== "PUT /policy" && route !== "GET /audit") return response.writeHead(404).end("No such route.\n")
    if (caller.user !== "admin") return response.writeHead(403).end("This is for the tenant's admin.\n")
    if (route === "GET /audit") {
      const { calls, usage, costUsd, breaks } = await registry.audit({ prefix: [caller.tenant] })
      return response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify({ calls, usage, costUsd, breaks }))
    }
    await redis.set(key("policy", caller.tenant), body)
    // Every open chat of this tenant, on every copy of the server, is told on its next turn and keeps its cache.
    await registry.invalidate("policy", { tenant: caller.tenant })
    return response.writeHead(204).end()
  }

  return createServer((request, response) =>
    serve(request, response).catch((error) => {
      log(String(error))
      if (response.headersSent) response.destroy()
      else response.writeHead(502).end("The reply failed. Try again.\n")
    }),
  ).on("close", () => registry.close())
}

if (import.meta.main) {
  const { REDIS_URL: url, PORT: port = "3000" } = process.env
  if (!url) throw new Error("Set REDIS_URL to the address of a Redis server, such as redis://localhost:6379.")
  const server = createChatServer(new Redis(url), connection("ANTHROPIC_API_KEY"), console.log)
  server.listen(Number(port), "127.0.0.1", () => console.log("Listening on", server.address()))
}
