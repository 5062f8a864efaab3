import { githubToken, scratch } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { currentDate, isSecretPath, listFiles, maskSecrets } from "warmline/sections"

// At this size a quadratic scan takes minutes, and the test times out.
const filled = (unit) => unit.repeat(1_000_000 / unit.length)

test.each([" ", "<", "1", '"', "eyJ", "sk-ant-", "://a:", "Bearer ", "token=", "SG.a.", "account "])(
  "a secret is found behind a megabyte of %j",
  (unit) => {
    const text = filled(unit)
    expect(maskSecrets(`${text}\n${githubToken}`) === `${text}\n[masked]`).toBe(true)
    expect(isSecretPath(`${text}/.env`)).toBe(true)
  },
)

test.each([" ", "<", "1", "*a", "\\"])("an ignore file keeps working around a long line of %j", async (unit) => {
  const rules = `\uFEFFbuilt\r\n${unit.repeat(200_000)}x\n${unit.repeat(1022 / unit.length)}x\n*.log\n`
  const { entries } = await listFiles(scratch({ ".gitignore": rules, built: "", "a.log": "", ["a".repeat(200)]: "" }))
  expect(entries.map(({ path }) => path)).toEqual([".gitignore", "a".repeat(200)])
})

test("an option with a megabyte of spaces in its name is refused", () => {
  expect(() => currentDate({ [filled(" ")]: 1 })).toThrow("The options of currentDate are not valid")
})
