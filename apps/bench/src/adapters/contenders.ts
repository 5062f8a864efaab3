import Anthropic from "@anthropic-ai/sdk"
import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime"
import { wrapLanguageModel } from "ai"
import OpenAI from "openai"
import type { Session } from "warmline"
import * as aiSdk from "warmline/ai-sdk"
import * as anthropic from "warmline/anthropic"
import * as bedrock from "warmline/bedrock"
import { warmFetch } from "warmline/fetch"
import * as openai from "warmline/openai"
import type { Turn } from "./histories.ts"

export interface Contender {
  request(turns: readonly Turn[]): object
  /** One call, which is answered at once with `reply`. */
  call(session: Session<object>, request: never): PromiseLike<unknown>
  /** The same call through the SDK without warmline, if the SDK's own time has to be taken off. */
  plain?(request: never): PromiseLike<unknown>
}

export const reply = "Done."

const claude = "claude-opus-5-5"
const gpt = "gpt-5.6-sol"
const trim = { maxTokens: 60_000, keepToolResults: 10 }
const usage = { input_tokens: 3, output_tokens: 1 }
const message = { role: "assistant", content: [{ type: "text", text: reply }], usage }
const response = {
  output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: reply }] }],
  usage,
}
const completion = { choices: [{ message: { role: "assistant", content: reply } }], usage }

const anthropicClient = new Anthropic({ apiKey: "none", fetch: async () => Response.json(message) })
const openaiClient = new OpenAI({ apiKey: "none", fetch: async () => Response.json(response) })
const languageModel = {
  ...{ specificationVersion: "v4", provider: "anthropic.messages", modelId: claude },
  doGenerate: async () => ({
    content: message.content,
    usage: { inputTokens: { total: 3 }, outputTokens: { total: 1 } },
  }),
}

const converseReply = JSON.stringify({
  output: { message: { role: "assistant", content: [{ text: reply }] } },
  usage: { inputTokens: 3, outputTokens: 1 },
})
const bedrockClient = new BedrockRuntime({
  ...{ region: "us-east-1", credentials: { accessKeyId: "none", secretAccessKey: "none" }, defaultsMode: "standard" },
  requestHandler: {
    handle: async () => ({ response: { statusCode: 200, headers: {}, body: Buffer.from(converseReply) } }),
  },
})
const geminiReply = {
  candidates: [{ content: { role: "model", parts: [{ text: reply }] } }],
  usageMetadata: { promptTokenCount: 3 },
}

/** Posts JSON as an SDK does, to a server that gives `answer`. */
function overFetch(url: string, answer: object): Pick<Contender, "call" | "plain"> {
  const server = async (): Promise<Response> => Response.json(answer)
  const post = async (send: typeof fetch, request: object): Promise<unknown> => {
    const response = await send(url, { method: "POST", body: JSON.stringify(request) })
    if (!response.ok) throw new Error(await response.text())
    return response.json()
  }
  return {
    call: (session, request) => post(warmFetch(session, {}, { fetch: server }), request),
    plain: (request) => post(server, request),
  }
}

const spell = (turns: readonly Turn[], type: string, image: (data: string) => object): object[] =>
  turns.map(({ role, text, image: data }) => ({ role, content: data ? [image(data), { type, text }] : text }))
const dataUrl = (data: string): string => `data:image/png;base64,${data}`

const messages = (turns: readonly Turn[]): object => ({
  ...{ model: claude, max_tokens: 1024 },
  messages: spell(turns, "text", (data) => ({
    type: "image",
    source: { type: "base64", media_type: "image/png", data },
  })),
})
/** An app sends a response's output items back as they came. */
const outputItem = (text: string, id: number): object => ({
  ...{ id: `msg_${id}`, type: "message", status: "completed", role: "assistant" },
  content: [{ type: "output_text", text, annotations: [] }],
})
const responses = (turns: readonly Turn[]): object => {
  const items = spell(turns, "input_text", (data) => ({ type: "input_image", image_url: dataUrl(data) }))
  return { model: gpt, input: turns.map(({ role, text }, at) => (role === "user" ? items[at] : outputItem(text, at))) }
}

export const contenders: Record<string, Contender> = {
  "Anthropic prepare + settle": {
    request: messages,
    call: async (session, request) => (await anthropic.prepare(session, {}, request)).settle(message),
  },
  "Anthropic prepare + settle, with trim": {
    request: messages,
    call: async (session, request) => (await anthropic.prepare(session, {}, request, { trim })).settle(message),
  },
  "Anthropic warm": {
    request: messages,
    call: (session, request) => anthropicClient.messages.create(request, { middleware: [anthropic.warm(session, {})] }),
    plain: (request) => anthropicClient.messages.create(request),
  },
  "OpenAI Responses prepare + settle": {
    request: responses,
    call: async (session, request) => (await openai.prepare(session, {}, request)).settle(response),
  },
  "OpenAI Chat prepare + settle": {
    request: (turns) => ({
      model: gpt,
      messages: spell(turns, "text", (data) => ({ type: "image_url", image_url: { url: dataUrl(data) } })),
    }),
    call: async (session, request) => (await openai.prepare(session, {}, request)).settle(completion),
  },
  "OpenAI warmClient": {
    request: responses,
    call: (session, request) =>
      openai.warmClient(openaiClient, session, {}, { server: "openai" }).responses.create(request),
    plain: (request) => openaiClient.responses.create(request),
  },
  "warmFetch Anthropic": { request: messages, ...overFetch("https://api.anthropic.com/v1/messages", message) },
  "warmFetch Gemini": {
    request: (turns) => ({
      contents: turns.map(({ role, text, image: data }) => ({
        role: role === "user" ? role : "model",
        parts: [...(data ? [{ inlineData: { mimeType: "image/png", data } }] : []), { text }],
      })),
    }),
    ...overFetch(
      "https://generativelanguage.googleapis.com/v1beta/models/gemini-3.8-flash:generateContent",
      geminiReply,
    ),
  },
  "Bedrock warmClient": {
    request: (turns) => ({
      modelId: `us.anthropic.${claude}`,
      messages: turns.map(({ role, text, image: bytes }) => ({
        role,
        content: [...(bytes ? [{ image: { format: "png", source: { bytes } } }] : []), { text }],
      })),
    }),
    call: (session, request) => bedrock.warmClient(bedrockClient, session, {}).converse(request),
    plain: (request) => bedrockClient.converse(request),
  },
  "AI SDK warm": {
    request: (turns) => ({
      prompt: turns.map(({ role, text, image: data }) => ({
        role,
        content: [
          ...(data ? [{ type: "file", mediaType: "image/png", data: { type: "data", data } }] : []),
          { type: "text", text },
        ],
      })),
    }),
    call: (session, request) =>
      wrapLanguageModel({ model: languageModel as never, middleware: aiSdk.warm(session, {}) }).doGenerate(request),
  },
}
