import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock"
import { createAmazonBedrockAnthropic } from "@ai-sdk/amazon-bedrock/anthropic"
import { createAnthropic } from "@ai-sdk/anthropic"
import { createOpenAI } from "@ai-sdk/openai"
import { createOpenAICompatible } from "@ai-sdk/openai-compatible"
import { createOpenRouter } from "@openrouter/ai-sdk-provider"
import { aiSdkWire } from "./ai-sdk-wire.ts"
import { converseWire, geminiWire, overFetch } from "./sdk-wires.ts"
import { chatWire, messagesWire, responsesWire } from "./wires.ts"

const gatewayChat = chatWire({ isGateway: true })
const openRouterChat = chatWire({ isGateway: true, options: { server: "openrouter" } })
const sdkAnthropic = aiSdkWire(createAnthropic, ({ tools }) => ({ web_search: tools.webSearch_20250305() }))
const sdkConverse = aiSdkWire(createAmazonBedrock)
const sdkOpenAI = aiSdkWire(createOpenAI)
const sdkOpenAIChat = aiSdkWire((settings) => createOpenAI(settings).chat)
const sdkCompatible = aiSdkWire((settings) => createOpenAICompatible({ name: "local", ...settings }))
const sdkOpenRouter = aiSdkWire(createOpenRouter)

const vertex = "https://aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/anthropic"

const plainServer = { simulator: { strict: true }, notesInResult: true, isUnmarked: true }
const sharesHistory = { other: "kimi-k3" }

/**
 * A name, a wire, a model, and then: `simulator` for its options, `other` for another maker's model that answers some
 * turns, `notesInResult` where a user message would end the tool loop, and `isUnmarked` where an app places no markers.
 */
export const rows = [
  ["Messages", messagesWire(), "claude-opus-5-5", sharesHistory],
  ["Messages", messagesWire(), "claude-fable-5", sharesHistory],
  ["Messages", messagesWire(), "claude-haiku-4-5", sharesHistory],
  ["Messages", messagesWire(), "claude-opus-7"],
  ["Messages", messagesWire(), "house-model"],
  ["Messages", messagesWire(), "deepseek-v4-pro", { notesInResult: true }],
  ["Messages on Vertex", messagesWire("vertex"), "claude-sonnet-5-5@20261001"],
  ["Messages on Bedrock", messagesWire("bedrock"), "us.anthropic.claude-opus-5-5-v1:0"],
  ["Messages on Bedrock", messagesWire("bedrock"), "us.anthropic.claude-sonnet-4-20250514-v1:0"],
  ["Messages on Bedrock", messagesWire("bedrock"), "anthropic.claude-3-5-sonnet-20240620-v1:0", { isUnmarked: true }],
  ["Chat", chatWire(), "gpt-6.3-astra"],
  ["Chat", chatWire(), "gpt-5.1"],
  ["Chat", chatWire(), "deepseek-v4-pro"],
  ["Chat", chatWire(), "mistral-small-latest", plainServer],
  ["Chat", chatWire(), "qwen3.6-27b", plainServer],
  ["Chat", gatewayChat, "qwen3-max", { notesInResult: true }],
  ["Chat on OpenRouter", openRouterChat, "anthropic/claude-opus-5.5"],
  ["Chat on LiteLLM", gatewayChat, "claude-sonnet-5-5", { simulator: { gateway: "litellm" } }],
  ["Responses", responsesWire(), "gpt-6.2-sol"],
  ["Responses", responsesWire(), "gpt-5.1"],
  ["Responses", responsesWire(), "qwen3.6-27b", plainServer],
  ["Responses on a gateway", responsesWire({ isGateway: true }), "anthropic/claude-opus-5.5"],
  ["warmFetch, Messages", overFetch(messagesWire(), "https://api.anthropic.com"), "claude-opus-5-5"],
  ["warmFetch, Vertex", overFetch(messagesWire("vertex"), vertex), "claude-sonnet-5-5@20261001"],
  ["warmFetch, Responses", overFetch(responsesWire(), "https://api.openai.com"), "gpt-6.2-sol"],
  ["warmFetch, OpenRouter", overFetch(gatewayChat, "https://openrouter.ai/api"), "anthropic/claude-opus-5.5"],
  ["warmFetch, Chat", overFetch(chatWire(), "http://localhost"), "mistral-small-latest", plainServer],
  ["warmFetch, Gemini", geminiWire, "gemini-3.8-flash", { notesInResult: true }],
  ["warmFetch, Gemini", geminiWire, "gemini-2.5-flash", { notesInResult: true }],
  ["AWS SDK", converseWire, "us.anthropic.claude-opus-5-5-v1:0"],
  ["AWS SDK", converseWire, "us.anthropic.claude-3-7-sonnet-20250219-v1:0"],
  ["AWS SDK", converseWire, "us.amazon.nova-pro-v1:0", { notesInResult: true }],
  ["AWS SDK", converseWire, "mistral.mistral-large-2407-v1:0", { notesInResult: true }],
  ["AI SDK, Anthropic", sdkAnthropic, "claude-opus-5-5", sharesHistory],
  ["AI SDK, Anthropic", sdkAnthropic, "claude-sonnet-4-6", sharesHistory],
  ["AI SDK, Anthropic", sdkAnthropic, "kimi-k3", { notesInResult: true }],
  ["AI SDK, InvokeModel", aiSdkWire(createAmazonBedrockAnthropic), "us.anthropic.claude-opus-5-5-v1:0"],
  ["AI SDK, Converse", sdkConverse, "us.anthropic.claude-opus-5-5-v1:0"],
  ["AI SDK, Converse", sdkConverse, "us.anthropic.claude-3-7-sonnet-20250219-v1:0"],
  ["AI SDK, Converse", sdkConverse, "mistral.mistral-large-2407-v1:0", { notesInResult: true }],
  ["AI SDK, OpenAI", sdkOpenAI, "gpt-6.2-sol"],
  ["AI SDK, OpenAI chat", sdkOpenAIChat, "gpt-5.1"],
  ["AI SDK, OpenAI chat", sdkOpenAIChat, "anthropic/claude-opus-4.8"],
  ["AI SDK, OpenAI chat", sdkOpenAIChat, "mistral-small-latest", plainServer],
  ["AI SDK, compatible", sdkCompatible, "qwen3.6-27b", plainServer],
  ["AI SDK, compatible", sdkCompatible, "claude-opus-4-8"],
  ["AI SDK, OpenRouter", sdkOpenRouter, "anthropic/claude-opus-5.5"],
  ["AI SDK, OpenRouter", sdkOpenRouter, "qwen/qwen3-max", { notesInResult: true }],
].map(([name, wire, model, rest]) => ({ name: `${name}: ${model}`, wire, model, ...rest }))
