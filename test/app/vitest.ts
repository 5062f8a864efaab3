import { expect, test } from "vitest"
import { prepare } from "warmline/anthropic"
import { matchers } from "warmline/testing"
import { claude, setUp } from "./support.ts"

expect.extend(matchers)

test("the matchers pass and fail", async () => {
  const { session, simulator } = setUp()
  const messages: object[] = []
  for (const content of ["Hello", "Where is it?"]) {
    messages.push({ role: "user", content })
    const call = await prepare(session, {}, { model: claude, max_tokens: 100, messages })
    messages.push({ role: "assistant", content: simulator.send(call.params).content })
  }
  expect(simulator).toKeepCache()
  await expect(Promise.resolve(simulator)).resolves.toWasteLessThan(0.01)
  expect(() => expect(simulator).not.toKeepCache()).toThrow("Expected a cache break")
  // @ts-expect-error: a fingerprint is a string
  expect(await session.resolve({})).not.toMatchFingerprint(1)
})
