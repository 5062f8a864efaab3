import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, test } from "vitest"
import { parseLoggedResponse } from "../src/importers/request-log.ts"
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
      "openai-responses-no-key": ["2 unknown"],
    })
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
