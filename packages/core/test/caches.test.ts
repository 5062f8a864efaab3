import { expect, test } from "vitest"
import { buildPrompt } from "warmline"
import { cluster, counter } from "./support.ts"

const sections = () => [
  { name: "rules", layer: "instructions", source: "developer", text: "Be kind." },
  { name: "policy", shared: true, uses: ["tenant"], compute: ({ tenant }) => `Policy of ${tenant}` },
  { name: "notes", compute: counter() },
  { name: "clock", cacheBreak: "time passes", compute: counter() },
  { name: "found", placement: "user", text: "A document" },
]

test("the smallest cacheBytes changes no prompt", async () => {
  const prompts = async (options) => {
    const registry = cluster().worker(sections(), options)
    const all = []
    for (const tenant of "abab") all.push(buildPrompt(await registry.session(tenant).resolve({ tenant })))
    return all
  }
  expect(await prompts({ cacheBytes: 1 })).toEqual(await prompts({}))
})

test.each([
  ["as it is", () => {}],
  ["without its first section", (list) => list.shift()],
  ["reversed", (list) => list.reverse()],
  ["with another global section", (list) => list.push({ name: "extra", tier: "global", text: "More" })],
])("a resolved list gives the prompt that a plain copy does: %s", async (_, edit) => {
  const session = cluster().worker(sections()).session("s")
  for (const _turn of [1, 2, 3]) {
    const resolved = await session.resolve({ tenant: "a" })
    expect(resolved.sections).toHaveLength(4)
    edit(resolved.sections)
    expect(buildPrompt(resolved)).toEqual(buildPrompt(JSON.parse(JSON.stringify(resolved))))
  }
})
