import * as fc from "fast-check"
import { expect, test } from "vitest"
import { Restorer } from "../src/encoded/codec.ts"
import { packMemo, unpackMemo } from "../src/encoded/memo-codec.ts"

const few = (...values) => fc.constantFrom(...values)
const section = fc.record(
  {
    name: fc.string({ unit: "binary", minLength: 1, maxLength: 4 }),
    tier: few("global", "group", "session"),
    layer: few("context", "identity"),
    order: few(0, 1.5),
    version: few(0, 2),
    uses: few(["user"], ["tenant", "user"]),
    maxAge: few(1_000, undefined),
    withdrawn: few(true),
    fromALaterRelease: few("a", { b: [1] }),
  },
  { requiredKeys: ["name", "tier", "layer", "order", "version"] },
)
const entry = fc.record(
  {
    section,
    digest: few("", "one", "two"),
    inputsDigest: few("", "inputs"),
    at: few(1, 2),
    why: few("new", "clear"),
    resetCount: few(-1, 0, 3),
    seq: few(0, 1),
    storeAt: few(5, undefined),
  },
  { requiredKeys: ["section", "digest", "inputsDigest", "at", "why", "resetCount", "seq"] },
)
const textOf = ({ digest }) => (digest === "" ? null : `the text of ${digest}`)
const entries = fc.array(entry.map((made) => ({ ...made, text: textOf(made) })))
const head = { epoch: "e", forkRootKey: "f", resetCount: 3, resets: { all: 3 } }

test("a memo comes back whole, whichever fields its entries have and share", () => {
  const turnSnapshots = fc.option(fc.array(fc.record({ id: few("a", "b"), entries })), { nil: undefined })
  const comesBack = (parts) => {
    const memo = { ...head, ...parts }
    expect(new Restorer(1e6).memo(unpackMemo(packMemo(memo)), textOf)).toEqual(memo)
  }
  fc.assert(fc.property(fc.record({ entries, turnSnapshots }), comesBack), { seed: 1 })
})

test("an entry like the one before it is stored as its name and digest alone", () => {
  const first = { section: { tier: "global", order: 0 }, text: "text", at: 1, why: "new" }
  const alike = ["a", "b"].map((name) => ({ ...first, digest: name, section: { ...first.section, name } }))
  expect(JSON.parse(packMemo({ ...head, entries: alike }).slice(8)).entries[1]).toEqual(["b", "b"])
})
