import { expect, it } from "vitest"
import { project } from "./project.ts"

const rules = `{ name: "rules", text: readFileSync("rules.md", "utf8") }`
const policy = `{ name: "policy", shared: true, uses: ["tenant"], compute: ({ tenant }) => "Policy of " + tenant }`
const status = `{ name: "status", cacheBreak: "it moves", compute: () => readFileSync("status", "utf8") }`
const samples = `export const samples = [{ tenant: "b" }, { tenant: "a" }]`

function locked(sections, rest) {
  const user = project()
  user.write("rules.md", "Be kind.\nBe brief.\n")
  user.write("status", "clean")
  user.sections(sections, rest)
  const check = (...args) => user.run("check", "prompt.mjs", ...args)
  return { ...user, check, update: check("--update") }
}

it("writes a sorted lockfile, which holds through live data and CRLF line ends", () => {
  const date = `{ name: "date", compute: () => new Date().toDateString() }`
  const notes = `{ name: "notes", compute: () => readFileSync("status", "utf8") }`
  const user = locked([status, rules, policy, date, notes], `${samples}; export const live = ["notes"]`)
  expect(user.update.status).toBe(0)
  const lockfile = user.read("warmline.lock.json")
  const [{ prefixFingerprint }] = JSON.parse(user.run("render", "prompt.mjs", "--json").stdout)
  expect(JSON.parse(lockfile)).toMatchObject({
    lockfileVersion: 1,
    prefixFingerprint,
    sections: [
      { name: "date", values: "live" },
      { name: "notes", values: "live" },
      { name: "policy", tier: "group", values: [{ sample: 'tenant="a"', lines: ["Policy of a"] }, { chars: 11 }] },
      { name: "rules", tier: "global", values: [{ lines: ["Be kind.", "Be brief.", ""] }] },
      { name: "status", cacheBreak: "it moves", values: "live" },
    ],
  })

  user.write("status", "dirty")
  user.write("rules.md", "Be kind.\r\nBe brief.\r\n")
  user.write("warmline.lock.json", `\ufeff${lockfile.replaceAll("\n", "\r\n")}`)
  expect(user.check()).toMatchObject({ status: 0, stdout: expect.stringContaining("is up to date") })
})

it("needs no live data, unless it is asked about sizes", () => {
  const down = (fields) => `{ ${fields}, compute: () => Promise.reject(new Error("no database")) }`
  const sections = [rules, down(`name: "a", refreshOn: ["saved"]`), down(`name: "b", shared: true`)]
  const user = locked(sections, `export const live = ["b"]`)
  expect(user.check().status).toBe(0)
  expect(user.check("--budget=99")).toMatchObject({ status: 2, stderr: expect.stringContaining("no database") })
})

it("exits 1 on drift, with each section's name and diff", () => {
  const user = locked([rules, policy], samples)
  user.write("rules.md", "Be kind.\nBe \u001b[31mthorough.\n")
  user.sections([rules, status, `{ name: "secret", text: "x", onChange: "rewrite" }`])
  const { status: code, stdout } = user.check()
  expect(code).toBe(1)
  expect(stdout).toMatch(/section "rules" changed[\s\S]*- {2}Be brief\.[\s\S]*\+ {2}Be \\u001b\[31mthorough\./)
  for (const part of ['"policy" was removed', '"status" was added', '"status" is newly volatile: it moves']) {
    expect(stdout).toContain(part)
  }
  expect(stdout).toMatch(/"secret" newly rewrites[\s\S]*prefix fingerprint went from/)
})

it("reports shared text that varies, even if it is decided as the module loads", () => {
  const { update } = locked([
    `{ name: "id", text: "Worker " + process.pid }`,
    `{ name: "year", text: "It is " + new Date().getFullYear() }`,
    `{ name: "clock", shared: true, compute: (_, { now }) => String(new Date(now()).getFullYear()) }`,
    `{ name: "own", compute: () => String(Math.random()) }`,
  ])
  expect(update.status).toBe(1)
  expect(update.stdout.match(/^error: .*/gm)).toEqual([
    'error: shared section "clock" differs between two clocks',
    'error: shared section "id" differs between two runs',
    'error: shared section "year" differs between two clocks',
  ])
})

it("checks the cache minimum and a budget, and only advises on many instructions", () => {
  const user = locked([`{ name: "list", layer: "instructions", text: "- Do this.\\n".repeat(11) }`])
  expect(user.update).toMatchObject({ status: 0, stdout: expect.stringMatching(/advice: .* 11 instructions/) })
  const { status: code, stdout } = user.check("--model", "claude-haiku-4-5", "--budget", "10")
  expect(code).toBe(1)
  expect(stdout).toMatch(/below the cache minimum of 4096[\s\S]*over the budget of 10\n.*"list"/)
  expect(user.check("--model", "claude-haiku-4-5", "--tool-tokens", "5000", "--budget", "100").status).toBe(0)
})

it("updates a lockfile that a merge has broken, but overwrites no other file", () => {
  const user = locked([rules])
  const lockfile = user.read("warmline.lock.json")
  user.write("warmline.lock.json", `<<<<<<< HEAD\n${lockfile}`)
  expect(user.check("--update").status).toBe(0)
  expect(user.read("warmline.lock.json")).toBe(lockfile)
  expect(user.check("--update", "--lock", "status").status).toBe(2)
  expect(user.read("status")).toBe("clean")
})

it.each([
  [undefined, /no warmline.lock.json.*--update/],
  ["<<<<<<< HEAD", /not JSON[\s\S]*merge conflict/],
  ['{ "lockfileVersion": 2 }', /format 2.*Upgrade/],
  ["[]", /not a lockfile/],
])("exits 2 on the lockfile %s", (text, message) => {
  const user = project()
  user.sections([])
  if (text) user.write("warmline.lock.json", text)
  expect(user.run("check", "prompt.mjs")).toMatchObject({ status: 2, stderr: expect.stringMatching(message) })
})
