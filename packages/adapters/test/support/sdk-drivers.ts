import { Readable } from "node:stream"
import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime"
import { GoogleGenAI } from "@google/genai"
import { warmClient } from "warmline/bedrock"
import { warmFetch } from "warmline/fetch"
import { deepFreeze } from "./world.ts"

// Drivers for the SDKs whose messages have a shape of their own. See drivers.ts for what a driver is.

const schema = { type: "object", properties: { a: {}, b: {} } }
const partsOf = ({ content }) => (typeof content === "string" ? [{ text: content }] : content)
const stringsIn = (value) => (typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsIn) : [value])

export const geminiClient = (fetch, httpOptions) =>
  new GoogleGenAI({ apiKey: "key", vertexai: false, httpOptions: { fetch, ...httpOptions } })

export const geminiDriver = {
  models: ["gemini-3-flash-preview", "gemini-2.5-flash"],
  read: ({ systemInstruction, tools, contents }) => ({
    system: systemInstruction.parts,
    tools,
    messages: contents.map(({ role, parts }) => ({
      role: role === "model" ? "assistant" : role,
      content: parts.map((part) =>
        part.functionResponse ? { text: stringsIn(part.functionResponse.response).sort().join("\n") } : part,
      ),
    })),
  }),
  async send({ fetch, session, ctx, model, tools, turns, via, onReceipt, trim }) {
    const { models } = geminiClient(warmFetch(session, ctx, { fetch, onReceipt, trim }))
    const params = {
      model,
      contents: turns.map((turn) => ({ role: turn.role === "assistant" ? "model" : "user", parts: partsOf(turn) })),
      config: { tools: [{ functionDeclarations: tools.map((name) => ({ name, parametersJsonSchema: schema })) }] },
    }
    const chunks =
      via === "stream"
        ? await Array.fromAsync(await models.generateContentStream(params))
        : [await models.generateContent(params)]
    return { role: "assistant", content: chunks.flatMap(({ candidates }) => candidates[0].content.parts) }
  },
  results: ({ content }) => ({
    role: "tool",
    content: content
      .filter(({ functionCall }) => functionCall)
      .map(({ functionCall: { id, name } }) => ({ functionResponse: { id, name, response: { output: "ok" } } })),
  }),
  mark: (turn) => turn,
}

/** The AWS SDK's client, with made-up credentials and nowhere to connect but `requestHandler`. */
export const bedrockClient = (requestHandler, options) =>
  new BedrockRuntime({
    ...{ region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } },
    ...{ defaultsMode: "standard", maxAttempts: 1, requestHandler, ...options },
  })

export const handlerOver = (fetch) => ({
  async handle({ method, path, headers, body }) {
    const answer = await fetch(`http://simulator.invalid${path}`, { method, headers, body })
    const stream = Readable.from(answer.body, { objectMode: false })
    return { response: { statusCode: answer.status, headers: Object.fromEntries(answer.headers), body: stream } }
  },
})

/** The message that a Converse stream spells. */
export async function streamedMessage({ stream }) {
  const content = []
  for await (const { contentBlockStart: started, contentBlockDelta: extended } of stream) {
    if (started) content[started.contentBlockIndex] = started.start
    if (!extended) continue
    const { contentBlockIndex: at, delta } = extended
    if (delta.toolUse) content[at] = { toolUse: { ...content[at].toolUse, input: JSON.parse(delta.toolUse.input) } }
    else if (!delta.reasoningContent) content[at] = delta
    else {
      const reasoningText = { ...content[at]?.reasoningContent.reasoningText, ...delta.reasoningContent }
      content[at] = { reasoningContent: { reasoningText } }
    }
  }
  return { role: "assistant", content }
}

export const converseDriver = {
  async send({ fetch, session, ctx, model, tools, turns, via, onReceipt, trim }) {
    const client = warmClient(bedrockClient(handlerOver(fetch)), session, ctx, { onReceipt, trim })
    const input = deepFreeze({
      modelId: model,
      messages: turns.map((turn) => ({ role: turn.role === "tool" ? "user" : turn.role, content: partsOf(turn) })),
      toolConfig: { tools: tools.map((name) => ({ toolSpec: { name, inputSchema: { json: schema } } })) },
    })
    if (via === "stream") return streamedMessage(await client.converseStream(input))
    return (await client.converse(input)).output.message
  },
  results: ({ content }) => ({
    role: "tool",
    content: content
      .filter(({ toolUse }) => toolUse)
      .map(({ toolUse: { toolUseId } }) => ({ toolResult: { toolUseId, content: [{ text: "ok" }] } })),
  }),
  mark: (turn, ttl) => ({
    ...turn,
    content: [
      ...partsOf(turn).filter(({ cachePoint }) => !cachePoint),
      ...(ttl ? [{ cachePoint: { type: "default", ttl } }] : []),
    ],
  }),
}
