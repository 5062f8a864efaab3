import type { Break, Report } from "@warmline/audit"
import { auditRecords, ExchangeReader } from "@warmline/audit"
import { buildPrompt, type Prompt, type PromptInput } from "@warmline/layout"
import type { Simulator } from "./simulator/types.ts"

export interface MatcherResult {
  readonly pass: boolean
  message(): string
}

/** The matchers as `expect` offers them. */
export interface WarmlineMatchers<R = void> {
  /** For a simulator or an audit report: no request was refused, and every break of the cache was an expected one. */
  toKeepCache(): R
  /** For a simulator or an audit report: the waste is less than this many dollars. */
  toWasteLessThan(usd: number): R
  /** For a prompt, or the sections that a session resolved. */
  toMatchFingerprint(fingerprint: string): R
  /** The same for the global block alone. */
  toMatchPrefixFingerprint(fingerprint: string): R
}

// vitest's own `Matchers` has different type parameters in each major version. All of them build on Chai's `Assertion`.
declare global {
  namespace Chai {
    interface Assertion extends WarmlineMatchers {}
  }
}

const mostListed = 10

function dollars(usd: number | null): string {
  return usd === null ? "unknown cost" : `$${usd.toFixed(4)}`
}

function list(lines: readonly string[]): string {
  const more = lines.length > mostListed ? [`and ${lines.length - mostListed} more`] : []
  return [...lines.slice(0, mostListed), ...more].map((line) => `\n  ${line}`).join("")
}

function describe({ call, summary, lostTokens, costUsd, fix }: Break): string {
  const loss = lostTokens === null ? "" : ` (${lostTokens} tokens, ${dollars(costUsd)})`
  return `call ${call}: ${summary}${loss}\n    ${fix}`
}

function auditSimulator({ calls, totals }: Simulator): Report {
  if (calls.length < totals.calls) throw new Error("The simulator has not kept all its calls. Remove its `log` option.")
  if (calls.some(({ api }) => api === "converse" || api === "gemini")) {
    throw new Error("Converse and Gemini requests cannot be audited from a log. Pass `await registry.audit()` instead.")
  }
  const reader = new ExchangeReader()
  const records = calls.flatMap(({ request, response, betas, time }) => {
    const record = reader.read({ request: { ...request, betas }, response }, () => {})
    return record ? [{ ...record, time }] : []
  })
  return auditRecords(records)
}

/** Misuse throws, so that it fails under `.not` too. */
function examine(received: unknown): { report: Report; breaks: string[]; refusals: string[] } {
  const { calls, breaks } = Object(received) as Partial<Simulator & Pick<Report, "breaks">>
  if (!Array.isArray(calls) && !Array.isArray(breaks)) {
    throw new TypeError("Expected a simulator, or a report from `await registry.audit()`.")
  }
  const report = breaks ? (received as Report) : auditSimulator(received as Simulator)
  const refusals = (breaks ? [] : (calls ?? [])).flatMap(({ status, error }, at) =>
    status === 400 ? [`request ${at + 1} was refused: ${error}`] : [],
  )
  if (report.calls + refusals.length === 0) throw new Error("No call was made, so there is nothing to check.")
  return { report, breaks: report.breaks.filter(({ expected }) => !expected).map(describe), refusals }
}

function matchFingerprint(
  key: "fingerprint" | "prefixFingerprint",
  received: unknown,
  expected: string,
): MatcherResult {
  const { blocks, sections } = Object(received) as Partial<Prompt & PromptInput>
  if (!blocks && !sections) throw new TypeError("Expected a prompt, or the result of `await session.resolve(ctx)`.")
  const prompt = blocks ? (received as Prompt) : buildPrompt(received as PromptInput)
  const text = key === "fingerprint" ? prompt.text : (prompt.blocks.find(({ tier }) => tier === "global")?.text ?? "")
  const pass = prompt[key] === expected
  const failure =
    `Expected the ${key} "${expected}", but it is "${prompt[key]}". ` +
    `If the change is intended, expect the new one. The text is now:\n\n${text.slice(0, 2000)}`
  return { pass, message: () => (pass ? `Expected a ${key} other than "${expected}".` : failure) }
}

/** For `expect.extend(matchers)`. */
export const matchers = {
  toKeepCache(received: unknown): MatcherResult {
    const { report, breaks, refusals } = examine(received)
    const problems = [...refusals, ...breaks]
    if (problems.length === 0 && report.calls > report.turns && report.usage.read === 0) {
      problems.push("nothing was read from the cache: that takes two calls, a marker and the model's minimum of tokens")
    }
    const pass = problems.length === 0
    const kept = `Expected a cache break, but ${report.calls} calls had none.`
    return { pass, message: () => (pass ? kept : `Expected the conversation to keep its cache:${list(problems)}`) }
  },

  toWasteLessThan(received: unknown, usd: number): MatcherResult {
    const { report, breaks } = examine(received)
    if (report.wasteUsd === null) {
      const why = report.unpricedModels.join(", ") || "turns of session.resolve, which see no usage"
      throw new Error(`The waste is unknown, since there is no price for ${why}.`)
    }
    const pass = report.wasteUsd < usd
    const wanted = `${pass ? "at least" : "less than"} ${dollars(usd)}`
    return { pass, message: () => `Expected waste of ${wanted}, but it is ${dollars(report.wasteUsd)}.${list(breaks)}` }
  },

  toMatchFingerprint: (received: unknown, fingerprint: string): MatcherResult =>
    matchFingerprint("fingerprint", received, fingerprint),

  toMatchPrefixFingerprint: (received: unknown, fingerprint: string): MatcherResult =>
    matchFingerprint("prefixFingerprint", received, fingerprint),
}
