import { expect, test } from "vitest"
import { parseAnyResponse } from "../src/index.ts"

const outcomeOf = (body) => parseAnyResponse(body).outcome
const chat = (usage, fields) =>
  outcomeOf({ usage: { prompt_tokens: 1000, completion_tokens: 10, ...usage }, ...fields })

test.each([
  ["DeepSeek", { prompt_cache_hit_tokens: 800, prompt_cache_miss_tokens: 200 }, {}, [200, 0, 800, 10]],
  ["Mistral", { num_cached_tokens: 800 }, {}, [200, 0, 800, 10]],
  ["Kimi", { cached_tokens: 800 }, {}, [200, 0, 800, 10]],
  ["llama.cpp", {}, { timings: { cache_n: 800, prompt_n: 200 } }, [200, 0, 800, 10]],
  ["OpenRouter", { prompt_tokens_details: { cached_tokens: 800, cache_write_tokens: 150 } }, {}, [50, 150, 800, 10]],
  ["LiteLLM", { cache_read_input_tokens: 800, cache_creation_input_tokens: 150 }, {}, [50, 150, 800, 10]],
  [
    "an older LiteLLM",
    { prompt_tokens_details: { cached_tokens: 800 }, cache_creation_input_tokens: 5000 },
    {},
    [200, 5000, 800, 10],
  ],
  ["Qwen", { prompt_tokens_details: { cached_tokens: 800, cache_creation_input_tokens: 150 } }, {}, [50, 150, 800, 10]],
  ["xAI", { prompt_tokens_details: { cached_tokens: 800 }, total_tokens: 1100 }, {}, [200, 0, 800, 100]],
])("reads the usage of %s", (_, usage, fields, [uncached, written, read, output]) => {
  expect(chat(usage, fields)).toMatchObject({ usage: { uncached, written, read, output }, blind: undefined })
})

test.each([
  [{ cost: 0.5 }, 0.5],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{ cost_in_usd_ticks: 2.5e9 }, 0.25],
  [{ cost: { total: "much" } }, undefined],
])("a gateway's charge is read from %j", (usage, usd) => expect(chat(usage).billing?.statedUsd).toBe(usd))

test("searches and the service tier are read", () => {
  const output = ["search", "open_page"].map((type) => ({ type: "web_search_call", action: { type } }))
  expect(chat({}, { output, service_tier: "flex" }).billing).toEqual({ tier: "flex", webSearches: 1 })
  const usage = { input_tokens: 5, speed: "fast", inference_geo: "us", server_tool_use: { web_search_requests: 2 } }
  expect(outcomeOf({ usage }).billing).toEqual({ tier: "fast", regional: true, webSearches: 2 })
})

const pass = (type, model, input_tokens, output_tokens) => ({ type, model, input_tokens, output_tokens })

test("an advisor is billed apart, and the passes around it are kept", () => {
  const iterations = [
    pass("message", undefined, 10, 1),
    pass("advisor_message", "adviser", 90, 9),
    pass("message", undefined, 20, 2),
  ]
  expect(outcomeOf({ usage: { input_tokens: 30, output_tokens: 3, iterations } })).toMatchObject({
    extra: [{ model: "adviser", uncached: 90, output: 9 }],
    billing: { passes: [{ uncached: 10 }, { uncached: 20 }] },
    server: "tools",
  })
})

test("after a fallback the model that answered is named, and a declined attempt is billed only if it had output", () => {
  const iterations = [
    pass("message", "first", 10, 0),
    pass("message", "second", 11, 4),
    pass("fallback_message", "third", 12, 5),
  ]
  expect(outcomeOf({ usage: { input_tokens: 12, output_tokens: 5, iterations } })).toMatchObject({
    fallbackModel: "third",
    extra: [{ model: "second", uncached: 11, output: 4 }],
    server: undefined,
  })
})
