import { expect, test } from "vitest"
import { costUsd, givenPrices, PriceList, pricedModel } from "../src/index.ts"
import { table } from "../src/table.ts"

const usage = (uncached, output = 0) => ({ uncached, written: 0, read: 0, output })
const perMillionIn = (model, fields = {}, overrides) =>
  new PriceList(overrides).costOf({ model, usage: usage(1000), time: Date.UTC(2027, 0, 2, 12), ...fields }).usd * 1000

test.each([
  ["claude-sonnet-4-20250514", 3],
  ["claude-opus-4-1@20250805", 15],
  ["publishers/anthropic/models/claude-sonnet-4@20250514", 3],
  ["anthropic/claude-haiku-4.5", 1],
  ["gpt-5-codex", 1.25],
  ["models/gemini-2.5-flash", 0.3],
  ["deepseek-chat", 0.27],
  ["us.amazon.nova-lite-v1:0", 0.06],
  ["claude-opus-5-6", 4],
  ["global.anthropic.claude-sonnet-4-5-20250929-v1:0", 3],
  ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3],
  ["eu.anthropic.claude-opus-5-6", 4.4],
  ["us.anthropic.claude-sonnet-4-20250514-v1:0", 3],
])("%s costs $%d for a million input tokens", (model, price) => {
  expect(perMillionIn(model)).toBeCloseTo(price, 9)
})

test("the table, which stands in where the catalog cannot be loaded, agrees with it", () => {
  const call = { uncached: 1000, written: 20_000, writtenLong: 500, read: 300_000, output: 4000 }
  for (const [id, listed] of Object.entries(table)) {
    const model = new PriceList().modelOf({ model: id, time: Date.UTC(2027, 0, 2) })
    expect(costUsd(model, call), id).toBeCloseTo(costUsd(listed, call), 9)
  }
})

test("a call has the price of its day, its tier and its region", () => {
  const prices = new PriceList()
  const o3 = (time) => prices.costOf({ model: "o3", usage: usage(1e5), time }).usd
  expect([o3(Date.UTC(2025, 4, 1)), o3(Date.UTC(2025, 7, 1))]).toEqual([1, 0.2])
  expect(perMillionIn("gpt-5.5", { billing: { tier: "flex" } })).toBeCloseTo(2.5)
  expect(perMillionIn("claude-opus-4-8", { billing: { tier: "fast", regional: true } })).toBeCloseTo(11)
})

test("each pass is priced by its own model and length, and searches are added", () => {
  const billing = { passes: [usage(150_000), usage(150_000)], webSearches: 3 }
  const extra = [
    { ...usage(10_000), model: "claude-opus-4-8" },
    { ...usage(5), model: "unheard-of" },
  ]
  const cost = new PriceList().costOf({ model: "claude-sonnet-4-5", usage: usage(300_000), billing, extra })
  expect(cost).toEqual({ usd: expect.closeTo(0.9 + 0.05 + 0.03, 9), unpricedModels: ["unheard-of"] })
})

test("a given price comes first, then one that the record kept, then a stated cost, then the catalog", () => {
  const priceOf = (input) => ({ "gpt-5": { price: { input, output: 0 } } })
  const billing = { statedUsd: 0.004 }
  const prices = givenPrices({ model: "gpt-5" }, priceOf(7))
  expect(perMillionIn("gpt-5", { billing, prices }, priceOf(9))).toBeCloseTo(9)
  expect(perMillionIn("gpt-5", { billing, prices })).toBeCloseTo(7)
  expect(perMillionIn("gpt-5", { billing })).toBeCloseTo(4)
  expect(perMillionIn("gpt-5", { billing: { statedUsd: 0 } })).toBeCloseTo(1.25)
  expect(new PriceList().costOf({ model: "", usage: usage(9), billing: { statedUsd: 0 } })).toEqual({
    usd: 0,
    unpricedModels: [],
  })
})

test("a model that nobody lists has no price", () => {
  expect(["my-model", "", "constructor", "claude-opus-9"].map((id) => pricedModel(id).price)).toEqual([
    null,
    null,
    null,
    null,
  ])
})
