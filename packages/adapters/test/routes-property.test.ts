import * as fc from "fast-check"
import { beforeAll, describe, expect, test } from "vitest"
import { playBoth, scripts } from "./support/routes/conversation.ts"
import { rows } from "./support/routes/rows.ts"

const sample = await fc.sample(scripts, { seed: 13, numRuns: 12 })

/** The messages of a request from a turn's question on. */
function loopOf({ request }, words) {
  const messages = request.messages ?? request.input ?? request.contents
  return messages.slice(messages.findIndex((message) => JSON.stringify(message).includes(words)))
}

const count = (messages, pattern) => JSON.stringify(messages).match(pattern)?.length ?? 0
const reasoning =
  /"(?:thinking|reasoning_content|reasoning_details|encrypted_content|reasoningContent|thoughtSignature)":|"rs_/g

/** How many of the messages after the question a chat template would show as the user's. */
function userTurns(messages) {
  const isResult = (part) => part.type === "tool_result" || part.toolResult || part.functionResponse
  const isSaid = ({ content, parts = content }) => typeof parts === "string" || !parts.every(isResult)
  return messages.slice(1).filter((message) => message.role === "user" && isSaid(message)).length
}

describe.each(rows)("$name", (row) => {
  const turns = []
  beforeAll(async () => {
    for (const [index, script] of sample.entries()) {
      for (const turn of await playBoth(row, script)) turns.push({ ...turn, label: `script ${index}, ${turn.words}` })
    }
  })

  // A request that is refused and then sent again in another form counts as refused.
  test("what is accepted without warmline is accepted with it, and has the current values", () => {
    expect(turns.length).toBeGreaterThan(sample.length)
    for (const { withIt, label } of turns) {
      expect(withIt.calls.flatMap(({ error }) => error ?? []).join(), label).toBe("")
      expect(withIt.error, label).toBeUndefined()
      for (const [index, { request }] of withIt.calls.entries()) {
        const sent = JSON.stringify(request)
        expect(
          withIt.expected[index].filter((value) => !sent.includes(value)),
          label,
        ).toEqual([])
      }
    }
  })

  test("reasoning is kept inside a tool loop", () => {
    const loops = turns.filter(({ withIt }) => !withIt.error && withIt.calls.length > 1)
    expect(loops.length).toBeGreaterThan(3)
    for (const { without, withIt, words, label } of loops) {
      const [plain, warm] = [without, withIt].map(({ calls }) => calls.map((call) => loopOf(call, words)))
      expect(
        warm.map((loop) => count(loop, reasoning)),
        label,
      ).toEqual(plain.map((loop) => count(loop, reasoning)))
      if (row.notesInResult) expect(warm.map(userTurns), label).toEqual(plain.map(userTurns))
    }
  })
})
