// The programs in this folder are copied into apps that have installed warmline, and run on those apps' own SDKs.
import assert from "node:assert/strict"
import { createRegistry, type Store } from "warmline"
import type { Receipt } from "warmline/anthropic"
import { createSimulator, type SimulatorOptions } from "warmline/testing"

export const claude = "claude-opus-5-5"

/** A session whose `status` section is new on each turn, and a simulated provider. */
export function setUp({ store, ...options }: SimulatorOptions & { store?: Store } = {}) {
  const simulator = createSimulator(options)
  const state = { turn: 0 }
  const registry = createRegistry({ name: "support", store })
  registry.register({ name: "handbook", text: "Refunds take five working days. ".repeat(600) })
  registry.register({ name: "status", cacheBreak: "it moves", compute: () => `Parcel at depot ${state.turn}.` })
  const receipts: Receipt[] = []
  const onReceipt = (receipt: Receipt) => void receipts.push(receipt)

  /** Holds four turns, of which every other one is streamed, and checks each against the provider's own account. */
  async function converse(say: (text: string, streamed: boolean) => Promise<unknown>, { reportsWrites = true } = {}) {
    for (state.turn = 1; state.turn <= 4; state.turn++) {
      await say(`Question ${state.turn}`, state.turn % 2 === 0)
      const { request, usage, error } = simulator.calls.at(-1) ?? assert.fail("Nothing was sent.")
      assert.equal(error, null)
      assert.match(JSON.stringify(request), /Refunds take five/)
      assert.match(JSON.stringify(request), new RegExp(`Parcel at depot ${state.turn}`))
      const before = simulator.calls.at(-2)?.usage
      if (before)
        assert.ok(usage.read > 3000 && usage.read >= before.read + before.written, `turn ${state.turn} missed`)
      assert.equal(receipts.length, state.turn)
      const { usage: told, degraded } = receipts.at(-1) as Receipt
      assert.deepEqual(
        [told.read, told.output, told.uncached + told.written, degraded],
        [usage.read, usage.output, usage.uncached + usage.written, false],
      )
      if (reportsWrites) assert.equal(told.written, usage.written)
    }
  }

  // Old SDKs declare `fetch` with node-fetch's types.
  const connection = { apiKey: "test", fetch: simulator.fetch as never }
  return { simulator, registry, session: registry.session("chat"), receipts, onReceipt, converse, connection }
}
