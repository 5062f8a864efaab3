import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock"
import { createAnthropic } from "@ai-sdk/anthropic"
import { createOpenAI } from "@ai-sdk/openai"
import Anthropic from "@anthropic-ai/sdk"
import { generateText, jsonSchema, streamText, wrapLanguageModel } from "ai"
import OpenAI from "openai"
import * as aiSdk from "warmline/ai-sdk"
import * as anthropic from "warmline/anthropic"
import { warmFetch } from "warmline/fetch"
import * as openai from "warmline/openai"
import { converseDriver, geminiDriver } from "./sdk-drivers.ts"
import { deepFreeze } from "./world.ts"

// A driver is an app on one SDK. Its history is a list of turns in that SDK's own shape. A turn that the API spells
// as several items is `{ role, items }`.
//
// - `send` makes one call, and gives the reply as a turn. `otherMode` changes who marks the end of the history.
// - `results` answers a reply's tool calls, and `mark` respells a turn in parts, with a marker if a lifetime is given.
// - `read` gives a request from the wire as `{ system, tools, messages }`, with all content in parts and no markers.

globalThis.AI_SDK_LOG_WARNINGS = false

const schema = { type: "object", properties: { a: {}, b: {} } }
const claudes = ["claude-opus-5-5", "claude-sonnet-4-6", "claude-fable-5", "claude-next"]
const gpts = ["gpt-5.6-sol", "gpt-5.4", "gpt-6-luna", "gpt-4o"]
const locals = ["qwen3:8b", "openai/gpt-5.6-sol"]

export const blocks = (content, type = "text") =>
  typeof content === "string" ? [{ type, text: content }] : (content ?? [])
const flat = (turns) => turns.flatMap((turn) => turn.items ?? turn)
const without = (name, value) => JSON.parse(JSON.stringify(value, (key, item) => (key === name ? undefined : item)))
const markLast = (parts, fields) => parts.with(-1, { ...parts.at(-1), ...fields })

function readAnthropic(request) {
  const { system, tools, messages } = without("cache_control", request)
  return { system, tools, messages: messages.map(({ role, content }) => ({ role, content: blocks(content) })) }
}

function readConverse({ system, toolConfig, messages }) {
  const bare = (elements) => elements.filter((element) => !element.cachePoint)
  return {
    system: bare(system),
    tools: bare(toolConfig.tools),
    messages: messages.map(({ role, content }) => ({ role, content: bare(content) })),
  }
}

function readOpenAI(request) {
  const { instructions, input, messages, tools } = JSON.parse(JSON.stringify(request), (key, item) =>
    key === "prompt_cache_breakpoint" ? undefined : key === "arguments" ? JSON.parse(item) : item,
  )
  const items = (input ?? messages).map(({ role, content, output, id, status, ...rest }) => ({
    role: role === "developer" ? "system" : (role ?? rest.type),
    content: [...blocks(content ?? output).map(({ text }) => ({ text })), rest],
  }))
  const start = items.findIndex(({ role }) => role !== "system")
  const texts = [instructions, ...items.slice(0, start).flatMap(({ content }) => content.map(({ text }) => text))]
  return { system: [{ text: texts.filter(Boolean).join("\n\n") }], tools, messages: items.slice(start) }
}

const anthropicSdk = {
  models: claudes,
  compacts: true,
  read: readAnthropic,
  async send({ fetch, session, ctx, model, tools, turns, via, otherMode, onReceipt, trim }) {
    const byFetch = this.byFetch && via !== "prepare" && warmFetch(session, ctx, { fetch, onReceipt, trim })
    const client = new Anthropic({
      apiKey: "key",
      baseURL: "https://api.anthropic.com",
      fetch: byFetch || fetch,
      maxRetries: 0,
    })
    const params = deepFreeze({
      ...{ model, max_tokens: 99, messages: turns },
      tools: tools.map((name) => ({ name, description: name, input_schema: schema })),
      ...(otherMode && { cache_control: { type: "ephemeral", ttl: otherMode } }),
    })
    const options = byFetch ? {} : { middleware: [anthropic.warm(session, ctx, { onReceipt, trim })] }
    const call = via === "prepare" && (await anthropic.prepare(session, ctx, { ...params, betas: [] }))
    const reply = await (via === "stream"
      ? client.beta.messages.stream(params, options).finalMessage()
      : client.beta.messages.create(call ? call.params : params, call ? {} : options))
    if (call) onReceipt(await call.settle(reply))
    return { role: "assistant", content: reply.content }
  },
  results: ({ content }) => ({
    role: "user",
    content: content
      .filter(({ type }) => type === "tool_use")
      .map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "ok" })),
  }),
  mark: ({ role, content }, ttl) => ({
    role,
    content: markLast(blocks(without("cache_control", content)), ttl && { cache_control: { type: "ephemeral", ttl } }),
  }),
}

/** What both of OpenAI's APIs share. Only the models that have breakpoints are given any. */
function openaiSdk({ strict, textType, api, body, replyOf, final, ...driver }) {
  return {
    ...{ strict, models: strict ? locals : gpts, read: readOpenAI, ...driver },
    async send({ fetch, session, ctx, model, tools, turns, via, otherMode, onReceipt, trim }) {
      const baseURL = strict ? "http://localhost:11434/v1" : "https://api.openai.com/v1"
      const client = new OpenAI({ apiKey: "key", baseURL, fetch, maxRetries: 0 })
      const breakpoints = !strict && /sol|luna/.test(model)
      const items = breakpoints ? flat(turns) : without("prompt_cache_breakpoint", flat(turns))
      const mode = breakpoints && otherMode && { prompt_cache_options: { mode: "explicit" } }
      const params = deepFreeze({ model, ...body(items, tools), ...mode })
      if (via === "prepare") {
        const call = await openai.prepare(session, ctx, params)
        const response = await api(client).create(call.params)
        onReceipt(await call.settle(response))
        return replyOf(response)
      }
      const warmed = api(
        driver.byFetch
          ? client.withOptions({ fetch: warmFetch(session, ctx, { fetch, onReceipt, trim }) })
          : openai.warmClient(client, session, ctx, { onReceipt, trim }),
      )
      return replyOf(await (via === "stream" ? warmed.stream(params)[final]() : warmed.create(params)))
    },
    mark(turn, ttl) {
      if (strict || turn.role !== "user") return turn
      const parts = blocks(without("prompt_cache_breakpoint", turn.content), textType)
      return { ...turn, content: markLast(parts, ttl && { prompt_cache_breakpoint: { mode: "explicit" } }) }
    },
  }
}

const responses = {
  textType: "input_text",
  compacts: true,
  api: (client) => client.responses,
  final: "finalResponse",
  body: (input, tools) => ({ input, tools: tools.map((name) => ({ type: "function", name, parameters: schema })) }),
  replyOf: ({ output }) => ({ role: "assistant", items: without("parsed_arguments", without("parsed", output)) }),
  results: ({ items }) => ({
    role: "tool",
    items: items
      .filter(({ type }) => type === "function_call")
      .map(({ call_id }) => ({ type: "function_call_output", call_id, output: "ok" })),
  }),
}

const chat = {
  textType: "text",
  api: (client) => client.chat.completions,
  final: "finalChatCompletion",
  body: (messages, tools) => ({
    messages,
    tools: tools.map((name) => ({ type: "function", function: { name, parameters: schema } })),
  }),
  replyOf: ({ choices }) => choices[0].message,
  results: ({ tool_calls }) => ({
    role: "tool",
    items: tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "ok" })),
  }),
}

function aiSdkWith({ create, marker, options = () => undefined, ...driver }) {
  return {
    ...driver,
    async send({ fetch, session, ctx, model: id, tools, turns, via, otherMode, onReceipt, trim }) {
      const params = {
        model: wrapLanguageModel({
          model: create(fetch, id),
          middleware: aiSdk.warm(session, ctx, { onReceipt, trim }),
        }),
        ...deepFreeze({ messages: turns, providerOptions: options(otherMode, id) }),
        tools: Object.fromEntries(tools.map((name) => [name, { description: name, inputSchema: jsonSchema(schema) }])),
        ...{ maxRetries: 0, maxOutputTokens: 99 },
      }
      if (via !== "stream") return (await generateText(params)).responseMessages[0]
      const result = streamText({ ...params, onError() {} })
      for await (const part of result.fullStream) if (part.type === "error") throw part.error
      return (await result.responseMessages)[0]
    },
    results: ({ content }) => ({
      role: "tool",
      content: content
        .filter(({ type }) => type === "tool-call")
        .map(({ toolCallId, toolName }) => ({
          ...{ type: "tool-result", toolCallId, toolName },
          output: { type: "json", value: { ok: true, at: 1 } },
        })),
    }),
    mark: (turn, ttl) => ({ ...turn, content: blocks(turn.content), providerOptions: ttl ? marker?.(ttl) : undefined }),
  }
}

const cacheControl = (ttl) => ({ anthropic: { cacheControl: { type: "ephemeral", ttl } } })
const openaiProvider = (fetch) => createOpenAI({ apiKey: "key", baseURL: "https://api.openai.com/v1", fetch })
const explicit = (otherMode, id) => otherMode && /sol|luna/.test(id) && { promptCacheOptions: { mode: "explicit" } }

export const drivers = {
  "the Anthropic SDK": anthropicSdk,
  "OpenAI Responses": openaiSdk(responses),
  "OpenAI Chat Completions": openaiSdk(chat),
  "a compatible server's Responses": openaiSdk({ ...responses, strict: true }),
  "a compatible server's Chat Completions": openaiSdk({ ...chat, strict: true }),
  "warmFetch with Anthropic": { ...anthropicSdk, byFetch: true },
  "warmFetch with OpenAI Responses": openaiSdk({ ...responses, byFetch: true }),
  "warmFetch with a compatible server's Chat Completions": openaiSdk({ ...chat, strict: true, byFetch: true }),
  "warmFetch with Gemini": geminiDriver,
  "the AWS SDK": {
    ...converseDriver,
    models: claudes.slice(0, 3).map((id) => `us.anthropic.${id}-v1:0`),
    read: readConverse,
  },
  "the AI SDK with Anthropic": aiSdkWith({
    ...{ models: claudes, compacts: true, read: readAnthropic, marker: cacheControl },
    create: (fetch, id) => createAnthropic({ apiKey: "key", fetch })(id),
    options: (otherMode) => otherMode && cacheControl(otherMode),
  }),
  "the AI SDK with Bedrock": aiSdkWith({
    models: claudes.slice(0, 3).map((id) => `us.anthropic.${id}-v1:0`),
    read: readConverse,
    marker: (ttl) => ({ amazonBedrock: { cachePoint: { type: "default", ttl } } }),
    create: (fetch, id) => createAmazonBedrock({ apiKey: "key", region: "us-east-1", fetch })(id),
  }),
  "the AI SDK with OpenAI Responses": aiSdkWith({
    ...{ models: gpts, compacts: true, read: readOpenAI },
    create: (fetch, id) => openaiProvider(fetch).responses(id),
    options: (otherMode, id) => ({ openai: { store: false, ...explicit(otherMode, id) } }),
  }),
  "the AI SDK with OpenAI Chat Completions": aiSdkWith({
    ...{ models: gpts, read: readOpenAI },
    create: (fetch, id) => openaiProvider(fetch).chat(id),
    options: (otherMode, id) => ({ openai: { ...explicit(otherMode, id) } }),
  }),
  "the AI SDK with a compatible server": aiSdkWith({
    ...{ strict: true, models: ["qwen3:8b", "llama4"], read: readOpenAI },
    create: (fetch, id) => openaiProvider(fetch).chat(id),
  }),
}
