import { anthropic } from "@warmline/providers/anthropic"
import { requestLine, usage } from "@warmline/test-support/logs"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { auditRecords } from "../src/analysis/audit-records.ts"
import { Auditor } from "../src/analysis/auditor.ts"
import { auditStoredSessions } from "../src/analysis/stored-sessions.ts"
import { createCallDescriber } from "../src/records/call-describer.ts"

function call(session, time, turns, system, counts) {
  const describer = createCallDescriber()
  const { request, response } = requestLine(turns, system, counts)
  const draft = describer.describe(anthropic.parseRequest(request, {}), { time, session })
  return describer.finish(draft, anthropic.parseResponse(response).outcome)
}

const quiet = (id, time) => ({ format: 1, kind: "turn", session: [id], time, turns: 1, full: true, sections: [] })

// Enough sessions for several batches lie between a parent and its fork in time, and between two racers by key.
const records = [
  call(["parent"], 0, 1, "Rules", usage(5000, 0)),
  ...Array.from({ length: 3000 }, (_, at) => quiet(`m${at}`, 10_000 + at)),
  call(["parent", "fork"], 30_000, 2, "Other rules", usage(5100, 0)),
  call(["a"], 40_000, 1, "Race", usage(5000, 0)),
  call(["z"], 40_001, 1, "Race", usage(5000, 0)),
]
const byKey = Map.groupBy(records, ({ session }) => `${session.join("/")}/`)

async function audit(options) {
  const auditor = new Auditor(options)
  const reads = []
  const read = (key) => Effect.sync(() => reads.push(key) && byKey.get(key))
  await Effect.runPromise(auditStoredSessions(auditor, { keys: [...byKey.keys()].sort(), read }))
  return { report: auditor.report(), reads }
}

test("a store read in batches gives the report that all its records give at once", async () => {
  const { report } = await audit()
  expect(report.breaks).toMatchObject([
    { cause: "system", conversation: "parent/fork", comparedCall: { conversation: "parent", time: 0 } },
    { cause: "parallel-start", conversation: "z", comparedCall: { conversation: "a" } },
  ])
  const withoutNumbers = ({ breaks, ...rest }) => ({
    ...rest,
    breaks: breaks.map(({ comparedCall: _, ...found }) => found),
  })
  expect(withoutNumbers(report)).toEqual(withoutNumbers(auditRecords(records)))
})

test("sessions that ended before `since` are not read again, unless a fork needs them", async () => {
  const { report, reads } = await audit({ since: 25_000 })
  expect(report).toMatchObject({ calls: 3, breaks: [{ cause: "system" }, { cause: "parallel-start" }] })
  expect(reads.slice(byKey.size).sort()).toEqual(["a/", "parent/", "parent/fork/", "z/"])
})
