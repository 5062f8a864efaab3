import { Conversation, marker, tool, withoutTime } from "@warmline/test-support/conversations"
import { describe, expect, test } from "vitest"
import { createSimulator } from "warmline/testing"
import { auditLog } from "./audit-logs.ts"

const reversed = (object) => Object.fromEntries(Object.entries(object).reverse())
const earlier = (chat) => 2 * (chat.seed % ((chat.messages.length - 1) / 2))

function editLine(change, only) {
  return {
    plant(chat) {
      const line = chat.seed % chat.lines.length
      chat.lines[line] = change(chat.lines[line])
      return { cause: "system", at: { area: "system", index: 0, line: line + 1 }, ...(only && { only }) }
    },
  }
}

function editMessage(change, only) {
  return {
    plant(chat) {
      const index = earlier(chat)
      const block = chat.messages[index].content.at(-1)
      block.text = change(block.text)
      return { cause: "history", change: "edited", at: { area: "messages", index }, ...(only && { only }) }
    },
  }
}

function setting(name, settings) {
  return {
    plant(chat) {
      chat.settings = settings
      return { cause: "settings", at: { name } }
    },
  }
}

/** `plant` spoils the coming call and gives the finding to expect. Its twin does `shared` and `spare` alone. */
const faults = {
  "system edit": editLine((line) => `${line} now`),
  "system whitespace": editLine((line) => `${line} `, "whitespace"),
  "system word order": editLine((line) => line.split(" ").reverse().join(" "), "reordered"),
  "system timestamp": {
    start: (chat) => chat.lines.splice(3, 0, "It is 2027-01-04T09:00:00Z."),
    plant(chat) {
      chat.lines[3] = "It is 2027-01-04T09:03:17Z."
      return { cause: "system", at: { line: 4 }, only: "timestamp" }
    },
  },
  "late tool": {
    plant(chat) {
      chat.tools.push(tool("late", "New."))
      return { cause: "tools", at: { index: 3, name: "late" }, change: "added" }
    },
  },
  "tool order": {
    plant(chat) {
      chat.tools.push(chat.tools.shift())
      return { cause: "tools", at: { index: 0 }, only: "reordered" }
    },
  },
  "list order in a tool's description": {
    plant(chat) {
      chat.tools[1].description = chat.tools[1].description.replace("- alpha\n- beta", "- beta\n- alpha")
      return { cause: "tools", at: { index: 1, name: "ship" }, only: "reordered" }
    },
  },
  "key order in a schema": {
    plant(chat) {
      chat.tools[2].input_schema.properties = reversed(chat.tools[2].input_schema.properties)
      return { cause: "tools", at: { name: "note" }, only: "key-order" }
    },
  },
  "message edit": editMessage((text) => `${text}!`),
  "trailing newline": editMessage((text) => `${text}\n`, "whitespace"),
  "key order in a tool input": {
    plant(chat) {
      chat.messages[1].content[1].input = reversed(chat.messages[1].content[1].input)
      return { cause: "history", at: { index: 1 }, only: "key-order" }
    },
  },
  "sliding window": {
    // The twin sends the same request, having sent all but its end before.
    shared(chat) {
      chat.messages.splice(0, 2)
      chat.messages[0].content = chat.messages[0].content.slice(-1)
    },
    spare: (chat) => chat.simulator.send({ ...chat.request(), messages: chat.messages.slice(0, -2) }),
    plant: () => ({ cause: "history", change: "dropped", at: { index: 0 } }),
  },
  model: {
    plant(chat) {
      chat.model = "claude-opus-5"
      return { cause: "model" }
    },
  },
  effort: setting("output_config.effort", { output_config: { effort: "low" } }),
  "tool choice": setting("tool_choice", { tool_choice: { type: "any" } }),
  pause: {
    needsTime: true,
    plant(chat) {
      chat.time += (5 + (chat.seed % 90)) * 60_000
      return { cause: "expired" }
    },
  },
  "markers dropped": {
    last: true,
    plant(chat) {
      chat.settings = { cache_control: undefined, system: chat.lines.join("\n") }
      return { cause: "no-marker" }
    },
  },
  "wide turn": {
    shared: (chat) =>
      chat.messages
        .at(-1)
        .content.push(...Array.from({ length: 20 }, (_, at) => ({ type: "text", text: `Part ${at}` }))),
    spare: (chat) => Object.assign(chat.messages.at(-3).content.at(-1), { cache_control: marker }),
    plant: () => ({ cause: "lookback" }),
  },
  "short prompt": {
    turn: 1,
    last: true,
    start: (chat) => Object.assign(chat, { model: "claude-opus-4-6", lines: chat.lines.slice(0, 20) }),
    twinOptions: { models: { "claude-opus-4-6": { minimum: 1 } } },
    shared: (chat) => chat.messages.at(-1).content.push({ type: "text", text: "Read this. ".repeat(1500) }),
    plant: () => ({ cause: "below-minimum" }),
  },
  "parallel start": {
    turn: 0,
    needsTime: true,
    options: { latency: 800 },
    shared: (chat) => chat.send({ ...chat.request(), messages: [{ role: "user", content: "Another job." }] }),
    spare: (chat) => Object.assign(chat, { time: chat.time + 2000 }),
    plant: () => ({ cause: "parallel-start" }),
  },
  "provider-side miss": {
    plant(chat) {
      chat.simulator = createSimulator(chat.simulatorOptions)
      return { cause: "unknown" }
    },
  },
}

function play(seed, fault, planted) {
  const chat = new Conversation(seed, { ...fault.options, ...(!planted && fault.twinOptions) })
  fault.start?.(chat)
  chat.turns(fault.turn ?? chat.int(3, 7))
  chat.ask()
  fault.shared?.(chat)
  const expected = planted ? fault.plant(chat) : fault.spare?.(chat)
  const call = chat.log.length
  chat.answer()
  if (planted && !fault.last) chat.turns(2)
  return { chat, call, expected }
}

describe("one fault in each of over 1,000 simulated conversations", () => {
  test.each(Object.entries(faults).map(([name, fault], at) => ({ name, fault, at })))(
    "$name",
    async ({ fault, at }) => {
      for (let seed = at * 100; seed < at * 100 + 48; seed++) {
        const { chat, call, expected } = play(seed, fault, true)
        const twin = play(seed, fault, false).chat
        // A log may have conversation ids, times alone, or neither.
        const forms = [(entry) => ({ ...entry, conversation: "c" }), (entry) => entry, withoutTime]
        const report = await auditLog(chat.log.map(forms[seed % (fault.needsTime ? 2 : 3)]))
        expect(report.breaks, `seed ${seed}`).toMatchObject([{ ...expected, call: call + 1 }])
        expect(report.breaks[0].only).toBe(expected.only)
        const ratio = report.breaks[0].costUsd / (inputCost(chat, call) - inputCost(twin, call))
        expect(Math.abs(ratio - 1), `seed ${seed}`).toBeLessThan(0.05)
        expect(report.costUsd).toBeCloseTo(
          chat.costs.reduce((sum, cost) => sum + cost),
          9,
        )
      }
    },
  )
})

/** A twin's reply may differ in length. All the models here charge $25 for a million tokens of it. */
function inputCost(chat, call) {
  return chat.costs[call] - (chat.log[call].response.usage.output_tokens * 25) / 1e6
}

/** What healthy apps do beside their main line. */
const habits = [
  (chat) =>
    chat.send({
      model: "claude-haiku-4-5",
      max_tokens: 20,
      system: "Write a title.",
      messages: structuredClone(chat.messages),
    }),
  (chat) =>
    chat.send({ model: chat.model, max_tokens: 20, system: "Is this safe?", messages: structuredClone(chat.messages) }),
  (chat) => chat.send({ ...chat.request(), messages: [{ role: "user", content: chat.words(50) }] }),
  (chat) => chat.send(),
  (chat) => {
    chat.send()
    chat.messages.at(-1).content = chat.messages.at(-1).content.with(-1, { type: "text", text: chat.words(40) })
    chat.time += 2000
  },
]

test("1,000 healthy conversations with side calls, subagents, retries and edits give no finding", async () => {
  for (let batch = 0; batch < 50; batch++) {
    const logs = Array.from({ length: 20 }, (_, at) => {
      const chat = new Conversation(batch * 20 + at)
      const todo = [...habits]
      for (let turn = chat.int(2, 6); turn > 0; turn--) {
        chat.ask(chat.int(0, 2) === 0 ? "Go on." : undefined)
        todo.splice(chat.int(0, 6), 1)[0]?.(chat)
        chat.time += 1500
        chat.answer()
      }
      return chat.log.map((entry) => (batch % 3 === 0 ? { ...entry, conversation: at } : entry))
    })
    const mixed = logs.flat().sort((a, b) => a.time - b.time)
    const report = await auditLog(batch % 3 === 1 ? mixed.map(withoutTime) : mixed)
    expect(report.calls).toBe(mixed.length)
    expect([report.breaks, report.stranded, report.wasteUsd], `batch ${batch}`).toEqual([[], [], 0])
  }
})
