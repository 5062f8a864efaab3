import { buildPrompt } from "@warmline/layout"
import { estimateTokens, isKnownModel, modelFor } from "@warmline/models"
import { structuredPatch } from "diff"
import { describeInputs, type Probe } from "../probe.ts"
import { type Entry, type Lock, textsOf } from "./lockfile.ts"

export interface Finding {
  /** Advice does not fail the check. */
  readonly kind: "drift" | "error" | "advice"
  readonly title: string
  readonly diff?: string
  readonly fix: string
}

export interface Limits {
  readonly model?: string
  readonly toolTokens: number
  readonly budget?: number
}

const mostInstructions = 10
const mostDiffLines = 60
const accept = "If this is intended, run again with --update and commit the lockfile."

function diffOf(before: string, after: string): string {
  const ended = (text: string): string => text && `${text}\n`
  const patch = structuredPatch("", "", ended(before), ended(after), "", "", { context: 2, maxEditLength: 2000 })
  if (!patch) return "(too many lines differ to show)"
  const lines = patch.hunks.flatMap((hunk, at) => (at === 0 ? hunk.lines : ["...", ...hunk.lines]))
  const more = lines.length - mostDiffLines
  return [...lines.slice(0, mostDiffLines), ...(more > 0 ? [`(${more} more lines)`] : [])].join("\n")
}

/** An entry as plain lines, to compare and to show. */
function spell(entry: Entry | undefined): string {
  if (!entry) return ""
  const { name: _, values, ...declaration } = entry
  const fields = Object.entries(declaration).filter(([, value]) => value !== undefined)
  const texts =
    values === "live"
      ? ["text: live"]
      : values.flatMap(({ sample, fingerprint, chars, lines }) => [
          `text${sample ? ` for ${sample}` : ""}: ${fingerprint}, ${chars} characters`,
          ...lines.map((line) => `  ${line}`),
        ])
  return [...fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}`), ...texts].join("\n")
}

function newCosts(before: Entry | undefined, after: Entry | undefined): Finding[] {
  const findings: Finding[] = []
  if (after?.cacheBreak && !before?.cacheBreak) {
    findings.push({
      kind: "error",
      title: `section "${after.name}" is newly volatile: ${after.cacheBreak}`,
      fix: `It is computed on every turn, and each change costs a note or a break. Prefer refreshOn or maxAge. ${accept}`,
    })
  }
  if (after?.onChange === "rewrite" && before?.onChange !== "rewrite") {
    findings.push({
      kind: "error",
      title: `section "${after.name}" newly rewrites the system prompt`,
      fix: `Each change bills the whole history again. Remove onChange unless the old text must disappear. ${accept}`,
    })
  }
  return findings
}

export function drift(locked: Lock, current: Lock): Finding[] {
  const byName = (lock: Lock): Map<string, Entry> => new Map(lock.sections.map((entry) => [entry.name, entry]))
  const [old, now] = [byName(locked), byName(current)]
  const findings: Finding[] = []
  for (const name of new Set([...old.keys(), ...now.keys()].sort())) {
    const [before, after] = [old.get(name), now.get(name)]
    if (spell(before) === spell(after)) continue
    const title = `section "${name}" ${!before ? "was added" : !after ? "was removed" : "changed"}`
    const hint =
      before && after && after.values !== "live" ? " If it reads live data, name it in an export `live`." : ""
    findings.push({ kind: "drift", title, diff: diffOf(spell(before), spell(after)), fix: accept + hint })
    findings.push(...newCosts(before, after))
  }
  if (locked.prefixFingerprint !== current.prefixFingerprint) {
    const title = `the prefix fingerprint went from ${locked.prefixFingerprint} to ${current.prefixFingerprint}`
    findings.push({ kind: "drift", title, fix: `New sessions will write the shared prefix once more. ${accept}` })
  }
  return findings
}

/** The sections whose text differs between two runs, each with a diff. */
export function differences(first: Probe, second: Probe): Map<string, string> {
  const others = textsOf(second)
  const found = new Map<string, string>()
  for (const [name, texts] of textsOf(first)) {
    const other = [...(others.get(name)?.values() ?? [])]
    const at = [...texts.values()].findIndex((text, index) => text !== other[index])
    if (at >= 0) found.set(name, diffOf([...texts.values()][at] ?? "", other[at] ?? ""))
  }
  return found
}

export function unstable(run: Probe, byRun: Map<string, string>, byClock: Map<string, string>): Finding[] {
  return run.declared.flatMap(({ name, tier, maxAge }): Finding[] => {
    const diff = byRun.get(name) ?? byClock.get(name)
    if (tier === "session" || diff === undefined) return []
    const kind = !byRun.has(name) && maxAge ? "advice" : "error"
    const title = `shared section "${name}" differs between two ${byRun.has(name) ? "runs" : "clocks"}`
    const fix = "Workers cannot share a prefix that varies. Move the part that varies to a computed, private section."
    return [{ kind, title, diff, fix }]
  })
}

export function sizes(run: Probe, { model, toolTokens, budget }: Limits): Finding[] {
  const findings: Finding[] = []
  const prompts = run.samples.map((sample) => ({ sample, ...buildPrompt(sample) }))
  if (model !== undefined) {
    const { minimum } = modelFor(model)
    const shared = prompts[0]?.blocks.find(({ tier }) => tier === "global")?.text ?? ""
    const tokens = toolTokens + estimateTokens(shared.length)
    const assumed = isKnownModel(model) ? "" : " (assumed: the model is not in the table)"
    if (tokens < minimum) {
      findings.push({
        kind: "error",
        title: `the shared prefix is ~${tokens} tokens, below the cache minimum of ${minimum} on ${model}${assumed}`,
        fix: "Sessions cannot share it. Make more of the stable sections shared, or count your tools with --tool-tokens.",
      })
    }
  }
  for (const { sample, text, userText } of prompts) {
    const tokens = estimateTokens(text.length + userText.length)
    if (budget === undefined || tokens <= budget) continue
    const largest = [...sample.sections, ...sample.userSections]
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, 3)
      .map((section) => `"${section.name}" (~${estimateTokens(section.text.length)})`)
    const title = `the prompt is ~${tokens} tokens, over the budget of ${budget} ${describeInputs(sample)}`.trim()
    findings.push({ kind: "error", title, fix: `Shorten the largest sections: ${largest.join(", ")}.` })
  }
  return findings
}

/** A section of the instructions layer counts as one, or as the number of items if it is a list itself. */
export function instructions(run: Probe): Finding[] {
  const counts = run.samples.map(({ sections }) =>
    sections
      .filter(({ layer }) => layer === "instructions")
      .reduce((sum, { text }) => sum + (text.match(/^(?:[-*]|\d+[.)]) /gm)?.length ?? 1), 0),
  )
  const count = Math.max(...counts)
  if (count <= mostInstructions) return []
  const fix = "Long lists tend to be followed less well. Merge some, or move them to the tools that they concern."
  return [{ kind: "advice", title: `the prompt has ${count} instructions, more than ${mostInstructions}`, fix }]
}
