import * as fc from "fast-check"
import { describe, expect, test } from "vitest"
import { prepare } from "warmline/anthropic"
import { markersOf, setUp, tool, user } from "./support/anthropic.ts"

const lines = (count, label) => Array.from({ length: count }, (_, line) => `${label} ${line} `.padEnd(79, "lorem "))
const inputOf = ({ usage }) => usage.uncached + usage.written + usage.read
const thinking = () => [
  { type: "thinking", thinking: "Hm." },
  { type: "text", text: "Done." },
]

/** Applies a diff as someone would who cannot count lines: each hunk goes where its old lines stand. */
function applyDiff(text, diff) {
  let result = text.split("\n")
  for (const hunk of diff.split(/^@@.*\n/m).slice(1)) {
    const rows = hunk.replace(/\n$/, "").split("\n")
    const side = (skipped) => rows.filter((row) => row[0] !== skipped).map((row) => row.slice(1))
    const old = side("+")
    const places = [...result.keys()].filter((at) => old.every((row, offset) => result[at + offset] === row))
    expect(places).toHaveLength(1)
    result = result.toSpliced(places[0], old.length, ...side("-"))
  }
  return result.join("\n")
}

/** The text of the `git` section for a reader of the whole request, and how many edits that took. */
function read({ request: { system, messages } }) {
  const blocks = [...system, ...messages.flatMap(({ content }) => content)]
  const told = blocks.flatMap(({ text = "" }) => [
    ...text.matchAll(/<section name="git"([^>]*)>\n(.*?)\n<\/section>/gs),
  ])
  return told.reduce(
    ({ text, edits }, [, attributes, body]) =>
      attributes.includes("edit") ? { text: applyDiff(text, body), edits: edits + 1 } : { text: body, edits: 0 },
    {},
  )
}

describe("a large section", () => {
  const step = fc.record({
    edit: fc.constantFrom("line", "line", "line", "insert", "delete", "all", "none"),
    at: fc.nat(40),
    app: fc.constantFrom("append", "append", "append", "append", "undo", "reword"),
  })

  test("reads as its current text whatever the edits, and never doubles the context", {
    timeout: 120_000,
  }, async () => {
    const model = fc.constantFrom("claude-opus-5-5", "claude-sonnet-4-6")
    const steps = fc.array(step, { minLength: 20, maxLength: 40 })
    const property = fc.asyncProperty(model, fc.boolean(), steps, async (model, thinks, steps) => {
      const { say, state, messages } = setUp({ model, simulator: thinks ? { reply: thinking } : {} })
      let document = lines(150, "first")
      for (const [turn, { edit, at, app }] of steps.entries()) {
        const added = edit === "delete" ? [] : lines(1, `turn ${turn}`)
        if (edit === "all") document = lines(150, `version ${turn}`)
        else if (edit !== "none") document = document.toSpliced(at, edit === "insert" ? 0 : 1, ...added)
        state.git = document.join("\n")
        if (app === "undo") messages.splice(-2)
        if (app === "reword" && messages.length > 4) messages[messages.length - 4] = user(`Reworded ${turn}`)
        const call = await say(`Question ${turn}`)
        const { text, edits } = read(call)
        expect(text).toBe(state.git)
        expect(edits).toBeLessThanOrEqual(10)
        const needed = 1_800 + (state.git.length + JSON.stringify(messages).length) / 4
        expect(inputOf(call)).toBeLessThan(2 * needed)
      }
    })
    await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 15) })
  })

  test("goes as a diff that keeps the cache, unless it words its own changes", async () => {
    const { say, state, registry } = setUp()
    const own = () => `Own. ${state.git}`
    registry.register({ name: "own", cacheBreak: "it is edited", compute: own, describeChange: () => null })
    state.git = lines(30, "file").join("\n")
    const first = await say("One")
    state.git = state.git.replace("file 7", "edit 7")
    expect((await say("Two")).usage.read).toBe(first.usage.written)
    expect(state.receipts[1].deliveries).toContainEqual({ section: "git", as: "diff" })
    expect(state.receipts[1].deliveries.find(({ section }) => section === "own").as).not.toBe("diff")
  })

  test("that is new on each turn passes after the last marker, and the receipt says when old text went", async () => {
    const { say, state, session } = setUp()
    let call = null
    for (let turn = 0; turn < 6; turn++) {
      state.git = lines(120, `passage ${turn}`).join("\n")
      call = await say(`Question ${turn}`)
    }
    expect(JSON.stringify(call.request).match(/passage \d 0 /g)).toEqual(["passage 5 0 "])
    expect(call.usage.written).toBeLessThan(50)
    expect(state.receipts.at(-1).deliveries).toEqual([{ section: "git", as: "passing" }])
    expect(state.receipts[1]).toMatchObject({ rewriteCause: "dead-text", rewritten: ["git"] })
    const { breaks } = await session.audit()
    expect(breaks[0]).toMatchObject({ section: "git", rewriteCause: "dead-text", expected: true })
    expect(breaks.filter(({ expected }) => !expected)).toEqual([])
    expect(state.receipts.slice(3).filter(({ rewriteCause }) => rewriteCause)).toEqual([])
  })
})

test("text that is new with each question is kept, where tool loops would bind their thinking to a passing note", async () => {
  const { say, state, messages } = setUp({ simulator: { reply: () => state.replies.shift() ?? thinking() } })
  const rest = { tools: [tool("read")] }
  for (let turn = 0; turn < 20; turn++) {
    state.git = lines(25, `passage ${turn}`).join("\n")
    const callsTool = turn % 3 > 0
    if (callsTool) state.replies.push([thinking()[0], { type: "tool_use", name: "read", input: {} }])
    await say("Go on.", rest)
    const id = messages.at(-1).content.at(-1).id
    if (callsTool) await say([{ type: "tool_result", tool_use_id: id, content: lines(50, "found").join("\n") }], rest)
  }
  expect(state.receipts.slice(6).flatMap(({ deliveries }) => deliveries.map(({ as }) => as))).not.toContain("passing")
})

test("a call that was prepared and never sent is not taken for the origin of another's thinking", async () => {
  const { say, session, ctx, params, messages, state, simulator } = setUp({ simulator: { reply: thinking } })
  await say("One")
  state.git = "dirty"
  messages.push(user("Two"))
  await prepare(session, ctx, params())
  // As from a worker that could not reach the store.
  messages.push({ role: "assistant", content: simulator.send(params({ messages: [user("Two")] })).content })
  await say("Three")
  expect([simulator.totals.errors, state.receipts.at(-1).omitted.thinking]).toEqual([0, 1])
})

describe("a chat that is handed to another person", () => {
  /** Gives the requests in which the speakers' sections were passing. The hand-overs are at the requests in `at`. */
  async function passingIn(at, more = []) {
    const { say, registry, state, ctx } = setUp({ model: "claude-sonnet-4-6" })
    let turn = 0
    const own = { uses: ["user"], cacheBreak: "it changes" }
    registry.register({ ...own, name: "status", compute: ({ user }) => `${user} is at step ${Math.floor(turn / 3)}.` })
    registry.register({ ...own, name: "profile", compute: ({ user }) => lines(50, user).join("\n") })
    for (const section of more) registry.register({ ...own, ...section })
    for (; turn < 14; turn++) {
      if (turn === 0 || at.includes(turn)) ctx.user = `user${turn}`
      await say(lines(200, `question ${turn}`).join("\n"))
    }
    const isPassing = ({ as }) => as === "passing"
    return state.receipts.flatMap(({ deliveries }, index) => (deliveries.some(isPassing) ? index : []))
  }

  test("passes their sections while the speaker keeps changing, and soon keeps them all again", async () => {
    expect(await passingIn([2, 3, 4])).toEqual([2, 3, 4, 5, 6])
  })

  test("keeps their sections at once if the last speaker had stayed long", async () => {
    expect(await passingIn([8])).toEqual([])
  })

  test("keeps their sections if another with the same inputs has to be in the system prompt", async () => {
    const pinned = { name: "rights", onChange: "rewrite", compute: ({ user }) => `${user} may read.` }
    expect([await passingIn([2]), await passingIn([2], [pinned])]).toEqual([[2, 3, 4], []])
  })
})

describe("an app that does more than append", () => {
  test("loses nothing before the message that it edits", async () => {
    const { say, state, messages } = setUp()
    const calls = []
    for (let turn = 0; turn < 6; turn++) {
      state.git = `tree ${turn}`
      calls.push(await say(lines(20, `question ${turn}`).join("\n")))
    }
    messages[8] = user("Shortened.")
    const edited = await say("Go on.")
    expect(edited.usage.read).toBe(calls[3].usage.read + calls[3].usage.written)
    expect(read(edited).text).toBe("tree 5")
  })

  test("keeps the bound thinking before the message that it edits, and the gap after it", async () => {
    const { say, state, messages } = setUp({ simulator: { reply: thinking } })
    const cachedBy = ({ usage }) => usage.read + usage.written
    const calls = []
    for (let turn = 0; turn < 6; turn++) calls.push(await say(lines(20, `question ${turn}`).join("\n")))
    messages[8] = user("Shortened.")
    const edited = await say("Go on.")
    expect(edited.usage.read).toBe(cachedBy(calls[3]))
    const next = await say("And on.")
    expect(next.usage.read).toBe(cachedBy(edited))
    await say("More.")
    messages[16] = user("Shortened too.")
    expect((await say("Go on.")).usage.read).toBe(cachedBy(next))
    expect(state.receipts.slice(6).map(({ omitted }) => omitted.thinking)).toEqual([2, 2, 2, 3])
    expect(state.errors).toEqual([])
  })

  test.each([
    ["a small one", 1],
    ["a large one", 120],
  ])("keeps its own markers and turn-scoped messages beside a changing section: %s", async (_, size) => {
    const { state, messages, warmed, params, simulator } = setUp({ simulator: { reply: thinking } })
    const betas = ["mid-conversation-system-clear-at-2026-08-21"]
    for (let turn = 0; turn < 6; turn++) {
      state.git = lines(size, `tree ${turn}`).join("\n")
      const question = {
        type: "text",
        text: `Question ${turn}`,
        ...(turn === 0 && { cache_control: { type: "ephemeral" } }),
      }
      const scoped = { role: "system", content: lines(100, `found ${turn}`).join("\n"), clear_at: "next_user_message" }
      messages.push(user([question]), scoped)
      const { content } = await warmed().beta.messages.create(params({ betas }))
      messages.push({ role: "assistant", content })
    }
    const last = simulator.calls.at(-1)
    expect(markersOf(last.request)).toContain("message 0 5m")
    expect(last.request.messages.filter(({ clear_at }) => clear_at)).toHaveLength(6)
    expect(last.usage.written).toBeLessThan(200)
    expect(read(last).text).toBe(state.git)
    expect(simulator.totals.errors).toBe(0)
  })

  test.each([3, 4])("keeps its notes and thinking when a summary of %i messages arrives late", async (length) => {
    const reply = (_, { compacting }) => (compacting ? undefined : thinking())
    const { say, state, messages, warmed, params, simulator } = setUp({ simulator: { reply } })
    const betas = ["compact-2026-09-04"]
    const turn = (git) => say(`About ${Object.assign(state, { git }).git}`, { betas })
    for (const git of ["tree 1", "tree 2"]) await turn(git)
    const summarised = messages.slice(0, length)
    state.git = "tree 3"
    const request = params({ betas, messages: summarised, compaction: { type: "summarize" } })
    const summary = await warmed().beta.messages.create(request)
    for (const git of ["tree 3", "tree 4"]) await turn(git)
    messages.splice(0, summarised.length, { role: "assistant", content: summary.content })
    for (const git of ["tree 4", "tree 5"]) expect(read(await turn(git)).text).toBe(git)
    expect(state.receipts.map(({ omitted }) => omitted.thinking)).toEqual(Array(7).fill(0))
    expect(simulator.totals.errors).toBe(0)
  })
})

describe("a small section", () => {
  async function deliveries(values, setup) {
    const { say, state } = setUp(setup)
    for (const value of values) {
      state.git = value
      await say("Go on.")
    }
    return state.receipts.map(({ deliveries }) => deliveries[0]?.as ?? "-").join(" ")
  }

  test("passes once it has changed on several requests in a row, and is kept again when it settles", async () => {
    expect(await deliveries([..."abcdeeeeeeeeeeeeeeee"], { model: "claude-sonnet-4-6" })).toMatch(
      /^- whole whole (passing )+whole( -)+$/,
    )
  })

  test("is always kept on a model that binds its thinking", async () => {
    expect(await deliveries([..."abcde"], { simulator: { reply: () => "Done." } })).toBe("- whole whole whole whole")
  })
})

test("an edit of the last question reads the earlier turns, even if they were written in one go", async () => {
  const { say, messages } = setUp()
  messages.push(user(lines(500, "file").join("\n")), { role: "assistant", content: "Read." })
  const first = await say("Summarise it.")
  messages.splice(-2)
  expect((await say("Translate it.")).usage.read).toBeGreaterThan(0.99 * first.usage.written)
})
