import { createAnthropic } from "@ai-sdk/anthropic"
import Anthropic from "@anthropic-ai/sdk"
import { generateText, streamText, wrapLanguageModel } from "ai"
import OpenAI from "openai"
import * as aiSdk from "warmline/ai-sdk"
import * as anthropic from "warmline/anthropic"
import * as bedrock from "warmline/bedrock"
import { warmFetch } from "warmline/fetch"
import * as openai from "warmline/openai"
import { bedrockClient, geminiClient, handlerOver, streamedMessage } from "./sdk-drivers.ts"

// Each way in, as a function that sends a history of plain texts through a real SDK and reads the whole reply.

const claude = "claude-opus-5-5"
const messagesOf = (texts) => texts.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content }))
const connection = (fetch, maxRetries = 0) => ({ apiKey: "key", fetch, maxRetries })
export const anthropicClient = (...args) =>
  new Anthropic({ ...connection(...args), baseURL: "https://api.anthropic.com" })
export const openaiClient = (...args) => new OpenAI({ ...connection(...args), baseURL: "https://api.openai.com/v1" })

function askClaude(client, { texts, stream, signal }) {
  const params = { model: claude, max_tokens: 99, messages: messagesOf(texts) }
  return stream ? client.messages.stream(params, { signal }).finalMessage() : client.messages.create(params, { signal })
}

function askGpt({ chat }, { texts, stream, signal }) {
  const params = { model: "gpt-5.6-sol", messages: messagesOf(texts) }
  return stream
    ? chat.completions.stream(params, { signal }).finalChatCompletion()
    : chat.completions.create(params, { signal })
}

const fetchOf = ({ session, ctx, fetch, options }) => warmFetch(session, ctx, { ...options, fetch })

export const ways = {
  "Anthropic's warmClient": (call) =>
    askClaude(
      anthropic.warmClient(anthropicClient(call.fetch, call.retries), call.session, call.ctx, call.options),
      call,
    ),
  "OpenAI's warmClient": (call) =>
    askGpt(openai.warmClient(openaiClient(call.fetch, call.retries), call.session, call.ctx, call.options), call),
  "warmFetch with Anthropic": (call) => askClaude(anthropicClient(fetchOf(call), call.retries), call),
  "warmFetch with OpenAI": (call) => askGpt(openaiClient(fetchOf(call), call.retries), call),
  async "warmFetch with Gemini"(call) {
    const retryOptions = call.retries && { attempts: call.retries + 1, initialDelay: 0.001 }
    const { models } = geminiClient(fetchOf(call), retryOptions && { retryOptions })
    const contents = call.texts.map((text, index) => ({ role: index % 2 ? "model" : "user", parts: [{ text }] }))
    const params = { model: "gemini-3.8-flash", contents, config: { abortSignal: call.signal } }
    return call.stream ? Array.fromAsync(await models.generateContentStream(params)) : models.generateContent(params)
  },
  async "the AI SDK"({ session, ctx, fetch, options, texts, stream, signal, retries = 0 }) {
    const provider = createAnthropic({ apiKey: "key", baseURL: "https://api.anthropic.com/v1", fetch })
    const model = wrapLanguageModel({ model: provider(claude), middleware: aiSdk.warm(session, ctx, options) })
    const params = { model, messages: messagesOf(texts), maxRetries: retries, abortSignal: signal }
    if (!stream) return generateText(params)
    for await (const part of streamText({ ...params, onError() {} }).fullStream) if (part.error) throw part.error
  },
  async "the AWS SDK"({ session, ctx, fetch, options, texts, stream, signal, retries = 0 }) {
    const plain = bedrockClient(handlerOver(fetch), { maxAttempts: retries + 1 })
    const client = bedrock.warmClient(plain, session, ctx, options)
    const messages = messagesOf(texts).map(({ role, content }) => ({ role, content: [{ text: content }] }))
    const args = [{ modelId: `us.anthropic.${claude}-v1:0`, messages }, { abortSignal: signal }]
    return stream ? streamedMessage(await client.converseStream(...args)) : client.converse(...args)
  },
}
