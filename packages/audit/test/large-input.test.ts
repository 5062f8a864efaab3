import { requestLine, usage } from "@warmline/test-support/logs"
import { expect, test } from "vitest"
import { auditFiles } from "./audit-logs.ts"

// At these sizes a quadratic scan takes minutes, and the test times out.

test.each([" ", "<", "1", '"', "\n"])("a change is found behind a megabyte of %j", async (unit) => {
  const text = unit.repeat(1_000_000)
  const log = [requestLine(1, `${text}a`, usage(5000, 0)), requestLine(2, `${text}b`, usage(5100, 0))]
  expect((await auditFiles({ log })).report.breaks).toMatchObject([{ cause: "system", change: "edited" }])
})
