import { expect, it } from "vitest"
import { buildPrompt, createRegistry } from "warmline"
import { createSimulator, matchers } from "warmline/testing"
import { assistant, simulated, text, user } from "./simulated.ts"

expect.extend(matchers)

function conversation(system, fields = {}) {
  const { send, simulator } = simulated()
  const messages = []
  for (let turn = 0; turn < 3; turn++) {
    messages.push(user(text(`question ${turn} 10000`)))
    const reply = send({
      system: system(turn),
      messages: [...messages],
      cache_control: { type: "ephemeral" },
      ...fields,
    })
    messages.push(assistant(...reply.content))
  }
  return simulator
}

it("passes a conversation that keeps its cache, and explains one that does not", () => {
  expect(conversation(() => "rules 1000")).toKeepCache()
  const broken = conversation((turn) => `turn ${turn} 1000`)
  expect(broken).not.toKeepCache()
  expect(() => expect(broken).toKeepCache()).toThrow(/call 2: .*system.* \(11000 tokens, \$0\.05\d\d\)/)
})

it("fails when nothing is cached or a request is refused", () => {
  expect(conversation(() => "rules 1000", { cache_control: null })).not.toKeepCache()
  const refused = conversation(() => "rules 1000")
  expect(() => refused.send({ model: "claude-opus-5-6", max_tokens: 1, messages: [] })).toThrow()
  expect(() => expect(refused).toKeepCache()).toThrow(/request 4 was refused: messages/)
})

it("sums the waste", () => {
  const broken = conversation((turn) => `turn ${turn} 1000`)
  expect(broken).toWasteLessThan(0.16)
  expect(() => expect(broken).toWasteLessThan(0.15)).toThrow(/less than \$0.1500, but it is \$0.1536/)
  const unpriced = conversation((turn) => `turn ${turn} 1000`, { model: "claude-new" })
  expect(() => expect(unpriced).toWasteLessThan(1)).toThrow(/no price for claude-new/)
})

it("takes a registry's report, and names the section", async () => {
  const registry = createRegistry({ name: "matchers" })
  let count = 0
  registry.register({ name: "counter", cacheBreak: "it counts", compute: () => String(count++) })
  const session = registry.session("a")
  await session.resolve()
  await session.resolve()
  const report = await registry.audit()
  expect(() => expect(report).toKeepCache()).toThrow(/counter/)
})

it("compares fingerprints, and shows the new one with its text", () => {
  const sections = [{ name: "a", text: "Be kind.", tier: "global" }]
  const { fingerprint, prefixFingerprint } = buildPrompt({ sections })
  const longer = { sections: [...sections, { name: "b", text: "Hello." }] }
  expect({ sections }).toMatchFingerprint(fingerprint)
  expect(buildPrompt(longer)).toMatchPrefixFingerprint(prefixFingerprint)
  expect(() => expect(longer).toMatchFingerprint(fingerprint)).toThrow(/but it is "[\w-]{22}"[\s\S]*Hello/)
})

it("refuses a subject that it cannot judge, even under not", () => {
  expect(() => expect(Promise.resolve()).not.toKeepCache()).toThrow(/await registry.audit/)
  expect(() => expect(createSimulator()).not.toKeepCache()).toThrow(/No call/)
  expect(() => expect("text").not.toMatchFingerprint("x")).toThrow(/Expected a prompt/)
})
