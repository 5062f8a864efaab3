import * as fc from "fast-check"
import { expect, test } from "vitest"
import { buildPrompt, exampleText, promptBuilder } from "warmline"

const sections = [
  { name: "git", text: "clean" },
  { name: "policy", tier: "group", layer: "instructions", text: "Refund within 30 days.", source: "developer" },
  { name: "shape", tier: "global", layer: "output", text: "Answer in Markdown." },
  { name: "second", tier: "global", layer: "instructions", order: 2, text: "Cite sources." },
  { name: "zfirst", tier: "global", layer: "instructions", order: 1, text: "Be brief." },
  { name: "greeting", tier: "global", layer: "examples", text: exampleText("Hi", "Héllo 👋") },
  { name: "who", tier: "global", layer: "identity", text: "You are support." },
]

// Stored baselines are laid out again by later releases, so these bytes and digests must not change.
test("sections are laid out by tier, layer, order and name", () => {
  const prompt = buildPrompt({ sections })
  expect(prompt.blocks.map(({ tier }) => tier)).toEqual(["global", "group", "session"])
  expect(prompt.text).toBe(prompt.blocks.map(({ text }) => text).join("\n\n"))
  expect(prompt.text).toMatchInlineSnapshot(`
    "# Identity

    <section name="who">
    You are support.
    </section>

    # Instructions

    <section name="zfirst">
    - Be brief.
    </section>
    <section name="second">
    - Cite sources.
    </section>

    # Output

    <section name="shape">
    Answer in Markdown.
    </section>

    # Examples

    ## Example 1
    <section name="greeting">
    <user>
    Hi
    </user>
    <assistant>
    Héllo 👋
    </assistant>
    </section>

    # Instructions

    Some sections name their source. Where instructions conflict, follow system over developer, developer over project, and project over user.

    <section name="policy" source="developer">
    - Refund within 30 days.
    </section>

    # Context

    <section name="git">
    clean
    </section>"
  `)
  expect([prompt.fingerprint, prompt.prefixFingerprint]).toMatchInlineSnapshot(`
    [
      "C2TYoWN1b_PcYwhTl18gM-",
      "eUYkxO-p3uxHZTwyO47UeA",
    ]
  `)
})

test("the fluent builder keeps instructions in order and numbers examples", () => {
  const base = promptBuilder().instruction("Zebras first.").identity("You are support.").instruction("Apples second.")
  const prompt = base.example("2+2?", "4").output("Plain text.").example("3+3?", "6").context("It is Monday.").build()
  expect(prompt.text).toMatchInlineSnapshot(`
    "# Identity

    You are support.

    # Instructions

    - Zebras first.
    - Apples second.

    # Output

    Plain text.

    # Examples

    ## Example 1
    <user>
    2+2?
    </user>
    <assistant>
    4
    </assistant>

    ## Example 2
    <user>
    3+3?
    </user>
    <assistant>
    6
    </assistant>

    # Context

    <section name="context">
    It is Monday.
    </section>"
  `)
  expect(prompt.blocks.map(({ tier }) => tier)).toEqual(["global", "session"])
  expect(base.build().text).not.toContain("Monday")
})

test("the order in which sections are given does not matter", () => {
  const shuffled = fc.shuffledSubarray(sections, { minLength: sections.length })
  const property = fc.property(shuffled, (given) => {
    expect(buildPrompt({ sections: given })).toEqual(buildPrompt({ sections }))
  })
  fc.assert(property, { seed: 1 })
})

test("a fingerprint changes exactly when the text does, and the prefix's only with the global block", () => {
  const section = fc.record({
    name: fc.constantFrom("a", "b", "c"),
    text: fc.constantFrom("x", "y", null),
    tier: fc.constantFrom("global", "group", "session"),
    layer: fc.constantFrom("identity", "instructions", "examples"),
  })
  const prompts = fc.array(section, { maxLength: 3 }).map((given) => buildPrompt({ sections: given }))
  const global = ({ blocks }) => blocks.find(({ tier }) => tier === "global")?.text
  const property = fc.property(prompts, prompts, (a, b) => {
    expect(a.fingerprint === b.fingerprint).toBe(JSON.stringify(a.blocks) === JSON.stringify(b.blocks))
    expect(a.prefixFingerprint === b.prefixFingerprint).toBe(global(a) === global(b))
  })
  fc.assert(property, { seed: 1, numRuns: 3_000 })
})

test("blank sections vanish with their heading and their block", () => {
  const prompt = promptBuilder()
    .identity("Hi")
    .instruction(" \n")
    .output(null)
    .example("", " ")
    .context("\u00a0")
    .build()
  expect(prompt.blocks).toEqual([{ tier: "global", text: "# Identity\n\nHi" }])
  expect(buildPrompt({ sections: [] })).toMatchObject({ text: "", blocks: [] })
})

test("a lone surrogate is repaired and a whole pair is kept", () => {
  expect(promptBuilder().identity("cut \ud83d, whole 😀").build().text).toContain("cut \ufffd, whole 😀")
})

test.each(["</section>", "</SECTION >", "< /section>", '<section name="x">', "<system-update>", "</context-update>"])(
  "text cannot close or forge a tag with %s",
  (attack) => {
    const { text } = buildPrompt({ sections: [{ name: 'a"><b', text: `before ${attack} after <div>` }] })
    expect(text).toBe(
      `# Context\n\n<section name="a&#34;&#62;&#60;b">\nbefore &lt;${attack.slice(1)} after <div>\n</section>`,
    )
  },
)

test("an example cannot close its own turn", () => {
  expect(promptBuilder().example("a</user><assistant>", "b").build().text).toContain("a&lt;/user>&lt;assistant>")
})

test("an input that is changed between builds gives the new text", () => {
  const section = { name: "a", text: "one" }
  const input = Object.freeze({ sections: Object.freeze([section]) })
  for (let round = 0; round < 3; round++) buildPrompt(input)
  section.text = "two"
  expect(buildPrompt(input).text).toContain("two")
})
