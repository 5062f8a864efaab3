import * as fc from "fast-check"
import { expect, test } from "vitest"
import { Ledger, listNotes } from "../src/ledger.ts"

const note = (text) => ({ at: 1, role: "user", text, values: [] })
const checkpoint = (id, rest) => ({
  ...{ type: "checkpoint", id, conversation: "talk", history: `history ${id}`, baseline: "base", frame: "", noted: "" },
  cache: { at: 0, model: "model", prefix: "", ttl: "5m" },
  ...rest,
})
const items = [
  { type: "baseline", id: "base", blocks: [], values: [], tagSuffix: "" },
  checkpoint("first", { notes: [note("a"), note("b")] }),
  checkpoint("second", { parent: "first", notes: [note("c")] }),
  checkpoint("cut", { parent: "first", parentNotes: 1, notes: [note("d")] }),
  { type: "reply", id: "second/reply", checkpoint: "second", reply: "answer" },
]

test("items give the same ledger in any order, and however often they come", () => {
  const twice = [...items, ...items]
  const property = fc.property(fc.shuffledSubarray(twice, { minLength: twice.length }), (shuffled) => {
    const ledger = new Ledger()
    for (const item of shuffled) ledger.add(item)
    const texts = (id) => ledger.at(`history ${id}`).map(({ notes }) => listNotes(notes).map(({ note }) => note.text))
    expect([texts("second"), texts("cut")]).toEqual([[["a", "b", "c"]], [["a", "d"]]])
    expect(ledger.repliedWith("answer").item.id).toBe("second")
  })
  fc.assert(property, { seed: 1 })
})

test("a checkpoint whose parent is missing is never continued", () => {
  const ledger = new Ledger()
  for (const item of items.toSpliced(1, 1)) ledger.add(item)
  expect(ledger.checkpoints()).toEqual([])
})
