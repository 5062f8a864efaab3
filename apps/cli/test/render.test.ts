import { expect, it } from "vitest"
import { project } from "./project.ts"

const policy = `{ name: "policy", shared: true, uses: ["tenant"], compute: ({ tenant }) => "Policy of " + tenant }`

it("prints a TypeScript module's prompt, and ends though the module keeps a timer", () => {
  const user = project()
  user.sections([policy])
  user.write("tone.ts", `export enum Tone { Kind = "Be kind." }`)
  user.write(
    "app.ts",
    `import registry from "./prompt.mjs"
    import { Tone } from "./tone"
    registry.register({ name: "tone", layer: "identity", text: Tone.Kind as string })
    console.log("starting")
    setInterval(() => {}, 1000)
    export default registry`,
  )
  user.write("ctx.json", '\ufeff{ "tenant": "acme" }\r\n')
  const { status, stdout, stderr } = user.run("render", "app.ts", "--ctx", "ctx.json")
  expect([status, stderr]).toEqual([0, "starting\n"])
  expect(stdout).toMatch(
    /^=== tenant="acme" ===\n\n--- global, ~\d+ tokens[\s\S]*Be kind[\s\S]*--- group[\s\S]*Policy of acme/,
  )
  expect(stdout).toMatch(/policy +group +context +4 +[\w-]{22}[\s\S]*prefix fingerprint +[\w-]{22}/)
})

it.each([
  ["a missing file", "other.mjs", [], "", /no file other.mjs/],
  ["no context", "prompt.mjs", [policy], "", /use tenant.*samples.*--ctx/],
  ["bad samples", "prompt.mjs", [policy], "export const samples = 3", /must be a context/],
  ["a failing section", "prompt.mjs", [`{ name: "db", compute() { throw new Error("down") } }`], "", /"db".*down/],
  ["a module that exits", "prompt.mjs", [], "process.exit()", /ended the process/],
  ["no registry", "empty.mjs", [], "", /export default registry/],
])("exits 2 on %s", (_, module, sections, rest, message) => {
  const user = project()
  user.sections(sections, rest)
  user.write("empty.mjs", "export {}")
  expect(user.run("render", module)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
})
