import { printable } from "@warmline/audit"
import type { Command } from "commander"
import { differences, drift, type Finding, instructions, type Limits, sizes, unstable } from "../lock/findings.ts"
import { lockFile, lockOf, readLock, withUnixLines, writeLock } from "../lock/lockfile.ts"
import { checkOutput } from "../output-file.ts"
import { ctxHelp, moduleHelp, type Probe, probe } from "../probe.ts"
import { wholeNumber } from "../whole-number.ts"

interface Options extends Limits {
  readonly ctx?: string
  readonly lock: string
  readonly update?: true
}

/** 410 days, 13 hours, 17 minutes and 19 seconds: the year, month, day, weekday and time of day all change. */
const clockShift = (((410 * 24 + 13) * 60 + 17) * 60 + 19) * 1000

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`
}

function describe({ kind, title, diff, fix }: Finding): string {
  return [`${kind}: ${title}`, ...(diff ? [diff.replace(/^/gm, "    ")] : []), `  fix: ${fix}\n`].join("\n")
}

async function check(module: string, options: Options): Promise<void> {
  if (options.update) checkOutput(options.lock, lockFile)
  const offline = options.budget === undefined && options.model === undefined
  const run = (shift: number): Promise<Probe> => probe(module, { ctx: options.ctx, shift, offline }).then(withUnixLines)
  // One run at a time, because a module may take a port or a lock when it loads.
  const first = await run(0)
  const locked = options.update ? undefined : readLock(options.lock)
  const byRun = differences(first, await run(0))
  const findings: Finding[] = []
  const later = await run(clockShift).catch((error: Error) => {
    const fix = "Sections were not compared between clocks. Let them compute without credentials that expire."
    findings.push({ kind: "advice", title: `the module failed on a later clock: ${error.message}`, fix })
    return first
  })
  const byClock = differences(first, later)
  const current = lockOf(first, new Set([...byRun.keys(), ...byClock.keys()]))

  if (locked) findings.push(...drift(locked, current))
  else writeLock(options.lock, current)
  findings.push(...unstable(first, byRun, byClock), ...sizes(first, options), ...instructions(first))

  const problems = findings.filter(({ kind }) => kind !== "advice").length
  const live = current.sections.filter(({ values }) => values === "live").length
  const sections = `${count(current.sections.length, "section")}, ${live} live (locked by their settings alone)`
  const lines = findings.map(describe)
  if (!locked) lines.push(`Wrote ${options.lock}: ${sections}.`)
  else if (problems === 0) lines.push(`${options.lock} is up to date: ${sections}.`)
  if (problems > 0) lines.push(`${count(problems, "problem")}.`)
  console.log(printable(lines.join("\n")))
  if (problems > 0) process.exitCode = 1
}

export function define(command: Command): void {
  command
    .argument("<module>", moduleHelp)
    .option("--update", "write the lockfile")
    .option("--lock <file>", "the lockfile", "warmline.lock.json")
    .option("--ctx <file>", ctxHelp)
    .option("--model <id>", "fail if the shared prefix is below this model's cache minimum")
    .option("--tool-tokens <number>", "the size of your tools, which count towards that minimum", wholeNumber, 0)
    .option("--budget <tokens>", "fail if a prompt is larger", wholeNumber)
    .action(check)
}
