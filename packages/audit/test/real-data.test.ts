import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import { parseLoggedResponse } from "../src/importers/exchange.ts"
import { auditFiles } from "./audit-logs.ts"

const data = process.env.WARMLINE_DATA
const filesIn = (folder, ending) =>
  readdirSync(join(data, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(data, folder, name))
const recording = (name) =>
  JSON.parse(readFileSync(filesIn("recordings", `${name}.json`)[0], "utf8")).interactions.filter(({ usage }) => usage)

describe.skipIf(!data)("real traffic (skipped unless WARMLINE_DATA is set)", () => {
  test.each([
    ["anthropic-agent-loop", "3/5169/0 1/101/5169 1/99/5270"],
    ["anthropic-mixed-ttl-stream", "3/4562(4542)/0 3/0/4562"],
    ["anthropic-automatic-1h", "3/9708(9708)/0 3/0/9708"],
    ["anthropic-compaction", "229/0/0+100/55096/0"],
    ["openai-chat-implicit", "4597/0/0 117/0/4480 144/0/4480"],
    ["openai-chat-explicit", "8/4012/0 8/0/4012"],
    ["openai-responses-explicit", "8/4012/0 8/0/4012"],
    ["bedrock-image-lookback", "3/2074/0 3/297/2074"],
    ["gemini-implicit-hit", "4357/0/0 273/0/4084"],
  ])("%s has disjoint counts", (name, expected) => {
    const spell = ({ uncached, written, writtenLong, read }) =>
      `${uncached}/${written}${writtenLong ? `(${writtenLong})` : ""}/${read}`
    const outcomes = recording(name).map(({ response }) => parseLoggedResponse(response).outcome)
    expect(outcomes.map(({ usage, extra = [] }) => [usage, ...extra].map(spell).join("+")).join(" ")).toBe(expected)
  })

  test("every recording is read, and only its real misses are found", async () => {
    const found = {}
    for (const file of filesIn("recordings", ".json")) {
      const { interactions } = JSON.parse(readFileSync(file, "utf8"))
      const { report, problems } = await auditFiles({ log: interactions })
      expect(problems, file).toEqual([])
      expect(report.calls, file).toBe(interactions.filter(({ usage }) => usage).length)
      if (report.breaks.length > 0)
        found[file.match(/([\w-]+)\.json$/)[1]] = report.breaks.map(({ call, cause }) => `${call} ${cause}`)
    }
    expect(found).toEqual({
      "anthropic-crosses-minimum": ["2 below-minimum"],
      "gemini-system-changed": ["2 system"],
      "openai-responses-no-key": ["2 unknown"],
    })
  })

  const auditLog = (name) => auditFiles({ log: [readFileSync(join(data, "logs", name), "utf8")] })

  test.each([
    ["pi.jsonl", 439, 43_229_469, 4_296_232, 1049, 83_156, 30.33],
    ["codex.jsonl", 21, 181_760, 0, 33_995, 14_976],
    ["gemini-cli.json", 13, 86_702, 0, 34_028, 6223],
    ["claude-code.jsonl", 40, 1_295_467, 55_442, 265, 12_700],
    ["opencode.jsonl", 2, 21_415, 0, 22_443, 118, 0.001],
    ["otlp-tempo.json", 2, 0, 0, 4648, 129],
    ["langfuse.json", 2, 0, 0, 321, 123, 0.000326],
    ["capture.har", 1, 0, 0, 49, 186],
    ["bedrock.jsonl", 1, 0, 0, 4, 38],
  ])("%s has its totals and a price", async (name, calls, read, written, uncached, output, bill) => {
    const { report, problems } = await auditLog(name)
    expect([report.calls, report.usage, report.unpricedModels, problems]).toEqual([
      calls,
      { read, written, uncached, output },
      [],
      [],
    ])
    if (bill) expect(Math.abs(report.costUsd / bill - 1)).toBeLessThan(0.02)
  })

  test("what an agent's log shows names its breaks", async () => {
    const [pi, codex, claude] = await Promise.all(
      ["pi", "codex", "claude-code"].map(async (name) => (await auditLog(`${name}.jsonl`)).report.breaks),
    )
    const places = (breaks) => breaks.map(({ source, change, at }) => `${source.line} ${change ?? at.name}`)
    // Before two more, the level went all the way round to where it had been.
    expect([pi.length, pi.filter(({ cause }) => cause === "settings").length]).toEqual([37, 4])
    expect(places(codex)).toEqual(["73 thinking", "96 thinking"])
    expect(places(claude)).toEqual(["26 thinking level", "77 thinking"])
  })

  test("a transcript has four breaks, and its subagents add none", async () => {
    const [main, ...agents] = filesIn("transcripts", ".jsonl").map((file) => readFileSync(file, "utf8").split("\n"))
    const { report, problems } = await auditFiles({ main })
    expect([report.calls, report.usage.read, problems]).toEqual([139, 11_618_567, []])
    expect(report.breaks.map(({ source, cause }) => `${source.line} ${cause}`)).toEqual([
      "281 expired",
      "760 compaction",
      "1254 expired",
      "1503 unknown",
    ])
    // The hour would have raised this bill.
    expect(report.costByTtl["1h"]).toBeGreaterThan(report.costUsd)
    expect(report.advice.filter(({ cause }) => cause === "expired")).toMatchObject([
      { breaks: 2, fix: expect.not.stringMatching(/one-hour/) },
    ])
    const all = await auditFiles({ main, first: agents[0], second: agents[1], copy: main })
    expect([all.report.calls, all.report.breaks]).toEqual([152, report.breaks])
  })
})
