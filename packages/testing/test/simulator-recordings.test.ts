import { globSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { describe, expect, it } from "vitest"
import { createSimulator } from "warmline/testing"

const data = process.env.WARMLINE_DATA

function recordings(pattern) {
  return globSync(join(data, "recordings", "*", `${pattern}.json`))
    .sort()
    .map((path) => ({ name: basename(path, ".json"), ...JSON.parse(readFileSync(path, "utf8")) }))
}

async function post(simulator, { url, request }) {
  await simulator.fetch(new URL(url, "http://simulator.invalid"), { method: "POST", body: JSON.stringify(request) })
  const call = simulator.calls.at(-1)
  expect(call.error).toBeNull()
  return call.usage
}

/** What was read, and how long the cacheable prefix was. */
function recorded({ usage }) {
  const details = usage.input_tokens_details ?? usage.prompt_tokens_details
  const read = details?.cached_tokens ?? usage.cache_read_input_tokens ?? usage.cacheReadInputTokens
  const written = details?.cache_write_tokens ?? usage.cache_creation_input_tokens ?? usage.cacheWriteInputTokens ?? 0
  const whole = (usage.input_tokens ?? usage.prompt_tokens ?? usage.inputTokens) - 3
  return { read, size: read + written === 0 || (details && read % 128 === 0 && written === 0) ? whole : read + written }
}

/** How often each block occurs up to a request's last marker. Each is sized as one digit of the total, in base 4. */
async function cacheableBlocks(interaction) {
  const blocks = []
  const unit = 4096
  const tokens = (block) => {
    const json = JSON.stringify(block)
    if (!blocks.includes(json)) blocks.push(json)
    return unit * 4 ** blocks.indexOf(json)
  }
  const { written, uncached } = await post(createSimulator({ tokens, framing: false, reply: () => [] }), interaction)
  const digits = [...((written || uncached) / unit).toString(4)].reverse()
  return digits.flatMap((count, at) => Array(Number(count)).fill(blocks[at]))
}

/**
 * Replays a recording and returns the follow-up requests whose read count the simulator missed. It is told the length
 * of each prefix, spread evenly over the new blocks, but not how much of it was read.
 */
async function replay(all) {
  const result = { followUps: 0, missed: [] }
  for (const { name, interactions } of all) {
    const sizes = new Map()
    const tokens = (block) => {
      const json = JSON.stringify(block)
      if (!sizes.has(json)) sizes.set(json, 0)
      return sizes.get(json)
    }
    const simulator = createSimulator({ tokens, framing: false, reply: () => [] })
    for (const [at, interaction] of interactions.filter(({ url }) => !url.includes("count_tokens")).entries()) {
      const { read, size } = recorded(interaction)
      const blocks = await cacheableBlocks(interaction)
      const fresh = blocks.filter((block) => !sizes.has(block))
      const left = size - blocks.reduce((sum, block) => sum + (sizes.get(block) ?? 0), 0)
      const share = Math.floor(left / fresh.length)
      for (const block of fresh) sizes.set(block, share)
      if (fresh.length > 0) sizes.set(fresh.at(-1), share + (left % fresh.length))
      const usage = await post(simulator, interaction)
      if (at === 0) continue
      result.followUps++
      if (usage.read !== read) result.missed.push(`${name} #${at + 1}: ${usage.read} for ${read}`)
    }
  }
  return result
}

describe.skipIf(!data)("recorded traffic (skipped without WARMLINE_DATA)", () => {
  it("predicts the reads of Anthropic and Bedrock, but for a request that an earlier run had warmed", async () => {
    // One has no follow-up, and the other sums its usage over the passes of a server tool.
    const all = recordings("{anthropic,bedrock}-*").filter(({ name }) => !/compaction|server-tool/.test(name))
    expect(await replay(all)).toEqual({ followUps: 20, missed: ["anthropic-already-warm #3: 5343 for 5368"] })
  })

  it("predicts the reads of OpenAI, but for a best-effort miss with no cache key", async () => {
    expect(await replay(recordings("openai-*"))).toEqual({
      followUps: 6,
      missed: ["openai-responses-no-key #2: 4480 for 0"],
    })
  })
})
