import { expect, test } from "vitest"
import { platformOfUrl, routeFor } from "../src/index.ts"

const minutes = (count) => count * 60_000
const none = { toolChanges: undefined, inlineTools: undefined, turnScoped: undefined }
const taken = { betas: expect.any(Array) }

test.each([
  ["messages", "direct", "claude-opus-5-5", { toolChanges: taken, inlineTools: taken, turnScoped: taken }],
  ["messages", "direct", "claude-opus-4-8", { toolChanges: taken, inlineTools: undefined, bindsThinking: false }],
  ["messages", "direct", "claude-sonnet-5", { ...none, systemMessages: false, userAfterTool: true }],
  ["messages", "bedrock", "us.anthropic.claude-opus-5-5-v1:0", { ...none, systemMessages: true, lifetime: undefined }],
  ["messages", "openrouter", "anthropic/claude-opus-5.5", { ...none, systemMessages: false, slots: 4 }],
  ["messages", "direct", "kimi-k3", { checksSignatures: false, userAfterTool: false }],
  ["converse", "bedrock", "us.anthropic.claude-sonnet-4-20250514-v1:0", { slots: 4, lifetime: minutes(5) }],
  ["converse", "bedrock", "anthropic.claude-3-5-sonnet-20240620-v1:0", { slots: 0 }],
  ["converse", "bedrock", "meta.llama3-3-70b-instruct-v1:0", { slots: 0, userAfterTool: false }],
  ["responses", "direct", "gpt-6.2-sol", { toolChanges: taken, inlineTools: taken, lifetime: minutes(30) }],
  ["responses", "direct", "gpt-5.6-sol", { toolChanges: undefined, inlineTools: taken, allowedTools: true }],
  ["chat", "direct", "gpt-5.5", { ...none, slots: 0, lifetime: minutes(24 * 60), keyField: "prompt_cache_key" }],
  ["chat", "gateway", "claude-opus-5-5", { slots: 4, keyField: undefined, keyHeader: "x-session-id" }],
  ["chat", "compatible", "claude-opus-5-5", { slots: 0, keyField: undefined, keyHeader: undefined }],
  ["chat", "gateway", "qwen3-max", { marker: "cache_control", slots: 4, lifetime: minutes(5) }],
  ["chat", "gateway", "qwen3.6-27b", { slots: 0, keyHeader: undefined, userAfterTool: false }],
  ["chat", "gateway", "Llama-3.3-70B", { userAfterTool: true }],
  ["chat", "gateway", "Llama-3.3-Nemotron-Super", { userAfterTool: false }],
  ["chat", "mistral", "mistral-small-latest", { keyField: "prompt_cache_key", userAfterTool: false }],
])("%s on %s for %s", (wire, platform, model, expected) => {
  expect(routeFor({ wire, platform, model })).toMatchObject(expected)
})

test("an inference profile gets markers once it is said to be Claude, and the hour only if that is asked for", () => {
  const query = { wire: "converse", platform: "bedrock", model: "arn:aws:bedrock:us-east-1:1:profile/a1b2" }
  expect(routeFor(query).slots).toBe(0)
  expect(routeFor({ ...query, isClaude: true })).toMatchObject({ slots: 4, lifetime: minutes(5) })
  expect(routeFor({ ...query, isClaude: true, ttl: "1h" }).lifetime).toBeUndefined()
})

test.each([
  ["https://eu.api.openai.com/v1", "direct"],
  ["https://openrouter.ai/api/v1/chat/completions", "openrouter"],
  ["https://openrouter.ai.example.com/api.openai.com", "gateway"],
  ["/v1/messages", undefined],
])("%s is %s", (url, platform) => {
  expect(platformOfUrl(url)).toBe(platform)
})
