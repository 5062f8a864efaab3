import { git, scratch } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { currentDate, directoryListing, environment, gitStatus, projectInstructions } from "warmline/sections"
import { turns } from "./turns.ts"

test.each([
  ["Asia/Kathmandu", "2027-01-01T18:15:00Z", "Friday, 2027-01-01", "Saturday, 2027-01-02"],
  ["America/New_York", "2027-03-15T04:00:00Z", "Sunday, 2027-03-14", "Monday, 2027-03-15"],
  ["Pacific/Kiritimati", "2028-02-28T10:00:00Z", "Monday, 2028-02-28", "Tuesday, 2028-02-29"],
])("the date turns over at midnight in %s", async (timeZone, midnight, before, after) => {
  let now = Date.parse(midnight) - 1
  const turn = turns(currentDate({ timeZone }), "", { now: () => now })
  expect(await turn()).toBe(`Today is ${before} (${timeZone}).`)
  now++
  expect(await turn()).toBe(`Today is ${after} (${timeZone}).`)
  now += 23 * 3_600_000
  expect(await turn()).toBe(`Today is ${after} (${timeZone}).`)
})

test("each session can have its own zone", async () => {
  const now = () => Date.parse("2027-01-02T01:00:00Z")
  const turn = turns(currentDate({ timeZone: "UTC", timeZoneKey: "zone" }), "", { now })
  expect(await turn({ zone: "America/Lima" })).toBe("Today is Friday, 2027-01-01 (America/Lima).")
  expect(await turn({ zone: null })).toBe("Today is Saturday, 2027-01-02 (UTC).")
  await expect(turn({ zone: "Mars" })).rejects.toThrow('"Mars" is not a time zone')
})

test("a bad zone or an unknown option is refused at once", () => {
  expect(() => currentDate({ timeZone: "Paris" })).toThrow('"Paris" is not a time zone. Use an IANA name')
  expect(() => currentDate({ timezone: "UTC" })).toThrow(/options of currentDate.*timezone/)
})

test("the environment follows the directory", async () => {
  const cwd = scratch()
  const turn = turns(environment(), cwd)
  const block = (inGit) =>
    `<env>\nWorking directory: ${cwd}\nIn a git repository: ${inGit}\nPlatform: ${process.platform}\n</env>`
  expect(await turn()).toBe(block("no"))
  git(cwd, "init")
  expect(await turn()).toBe(block("yes"))
  expect(await turn({ cwd: null })).toBeNull()
  await expect(turn({ cwd: `${cwd}/gone` })).rejects.toThrow('gone" is not a directory')
})

test("a directory's name cannot close the block", async () => {
  const cwd = scratch({ "a\n</env>/file": "" })
  const text = await turns(environment(), `${cwd}/a\n</env>`)()
  expect(text.split("\n")).toHaveLength(5)
  expect(text.match(/<\/env>/g)).toHaveLength(1)
})

test("only the date says that its old values are harmless, and an option overrules either choice", () => {
  const factories = [currentDate, environment, projectInstructions, directoryListing, gitStatus]
  expect(factories.filter((factory) => factory().onChange === "append")).toEqual([currentDate])
  expect(gitStatus({ onChange: "append" }).onChange).toBe("append")
  expect(currentDate({ onChange: "rewrite" }).onChange).toBe("rewrite")
})
