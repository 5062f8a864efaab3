import { generateText, jsonSchema, wrapLanguageModel } from "ai"
import { warm } from "warmline/ai-sdk"
import { data, files, ownSystem } from "./wires.ts"

globalThis.AI_SDK_LOG_WARNINGS = false

const outputs = {
  text: { type: "text", value: "dry" },
  parts: { type: "content", value: [{ type: "text", text: "dry" }] },
  json: { type: "json", value: { wet: false, dry: true } },
  error: { type: "error-json", value: { failed: true } },
  empty: { type: "execution-denied" },
}

function marker(ttl) {
  const cacheControl = { type: "ephemeral", ttl }
  const providerOptions = {
    anthropic: { cacheControl },
    openaiCompatible: { cache_control: cacheControl },
    bedrock: { cachePoint: { type: "default", ttl } },
  }
  return ttl ? { providerOptions } : {}
}

/** `provider` takes the settings for a provider's `create` function. `serverTools` gives that provider's own tools. */
export const aiSdkWire = (provider, serverTools = undefined) => ({
  hasServerTools: serverTools !== undefined,
  user(text, { file, ttl }) {
    const content = [{ type: "text", text }, ...(file ? [{ type: "file", mediaType: files[file], data }] : [])]
    return { role: "user", content: content.with(-1, { ...content.at(-1), ...marker(ttl) }) }
  },
  system: (content) => ({ role: "system", content }),
  prefill: (content) => ({ role: "assistant", content }),
  results(calls, shape, ttl) {
    const result = (toolCallId) => ({ type: "tool-result", toolCallId, toolName: "inspect", output: outputs[shape] })
    return [{ role: "tool", content: calls.map(result), ...marker(ttl) }]
  },
  stopped(how, [reply]) {
    const start = { type: "custom", kind: "anthropic.message_start", providerOptions: { anthropic: { id: "msg_1" } } }
    const parts = {
      words: [{ type: "text", text: "I was" }],
      empty: [{ type: "text", text: "" }],
      thinking: [{ type: "reasoning", text: "Hm" }],
      thought: reply.content.filter(({ type }) => type === "reasoning"),
    }[how]
    return parts ? [{ role: "assistant", content: [start, ...parts] }] : []
  },
  withoutThinking: (message) => ({ ...message, content: message.content.filter(({ type }) => type !== "reasoning") }),
  async ask({ messages, setup, model, fetch, session }) {
    const made = provider({ apiKey: "fake", region: "us-east-1", baseURL: "http://127.0.0.1:1/v1", fetch })
    const inputSchema = jsonSchema({ type: "object", properties: {} })
    const archive = { inputSchema, providerOptions: { anthropic: { deferLoading: true } } }
    const { responseMessages, toolCalls } = await generateText({
      model: session
        ? wrapLanguageModel({ model: made(model), middleware: warm(session, {}, setup.options) })
        : made(model),
      ...(setup.hasSystem && { instructions: { role: "system", content: ownSystem, ...marker(setup.onSystem) } }),
      tools: {
        inspect: { inputSchema, ...marker(setup.onTools) },
        ...(setup.defers && { archive }),
        ...serverTools?.(made),
      },
      providerOptions: {
        anthropic: { thinking: { type: "adaptive" }, ...marker(setup.onTop).providerOptions?.anthropic },
      },
      ...{ messages, allowSystemInMessages: true, maxRetries: 0 },
    })
    const calls = toolCalls.filter(({ providerExecuted }) => !providerExecuted).map(({ toolCallId }) => toolCallId)
    return { reply: responseMessages, calls }
  },
})
