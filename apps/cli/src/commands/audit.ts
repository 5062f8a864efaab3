import { setFlagsFromString } from "node:v8"
import type { Report, ReportSource } from "@warmline/audit"
import {
  acceptedLogs,
  count,
  formatReport,
  LogAudit,
  nothingFound,
  printable,
  type ShownReport,
  usd,
} from "@warmline/audit"
import type { Command } from "commander"
import { readAgentLogs, readLogs } from "../audit/files.ts"
import { type Limit, parseCount, parseLimit, parseSince } from "../audit/options.ts"
import { pageFile, reportPage } from "../audit/page.ts"
import { Timeline } from "../audit/page-timeline.ts"
import { Status } from "../audit/status.ts"
import { checkOutput, writeOutput } from "../output-file.ts"

interface Options {
  readonly store?: string
  readonly registry?: string
  readonly prefix?: readonly string[]
  readonly since?: number
  readonly models?: string
  readonly json?: boolean
  readonly html?: string
  readonly maxWaste?: Limit
  readonly top: number
  readonly text?: boolean
}

const problemsShown = 100

async function run(paths: readonly string[], options: Options, timeline: Timeline | undefined): Promise<ShownReport> {
  // Parsed lines die at once, so a larger young generation would double the memory and gain next to nothing.
  setFlagsFromString("--semi-space-growth-factor=1")
  const status = new Status()
  const stores: ReportSource[] = []
  let problems = 0
  const audit = new LogAudit({
    models: options.models === undefined ? undefined : (await import("../audit/models.ts")).readModels(options.models),
    since: options.since,
    prefix: options.prefix,
    onCall: timeline && ((record, verdict) => timeline.add(record, verdict)),
    onProblem({ file, line, item, message }) {
      const place = `${file}:${line}${item === undefined ? "" : `#${item}`}`
      if (problems++ < problemsShown) status.say(printable(`${place}: ${message}`))
    },
  })
  try {
    if (paths.length === 0 && options.store === undefined) await readAgentLogs(audit, status)
    else await readLogs(audit, paths, status)
    if (options.store !== undefined) {
      const { readStore } = await import("../audit/stored.ts")
      stores.push(await readStore(audit.flush(), options.store, options.registry, options.prefix))
    }
  } finally {
    status.clear()
  }
  if (problems > problemsShown) status.say(`... and ${count(problems - problemsShown)} more such lines.`)
  if (audit.withoutUsage > 0) status.say(`Left out ${count(audit.withoutUsage)} call(s) whose response has no usage.`)
  if (audit.records === 0 && options.store === undefined) throw new Error(`Found no calls. ${acceptedLogs}`)
  const report = audit.flush().report([...audit.sources, ...stores])
  if (report.calls === 0 && options.json) status.say(printable(nothingFound(report)))
  if (!options.text) return report
  const { withQuotes } = await import("../audit/quotes.ts")
  return withQuotes(report, options.top)
}

/** Waste that cannot be priced never passes for none. */
function checkWaste({ priced, costUsd, wasteUsd }: Report, { amount, relative }: Limit): void {
  // A share of the priced calls is the least that the limit can be, and their waste the least that there was.
  const limit = relative ? (priced.costUsd * amount) / 100 : amount
  const isLimitKnown = !relative || costUsd !== null
  if (wasteUsd !== null && wasteUsd <= limit) return
  if (amount === 0 || (isLimitKnown && priced.wasteUsd > limit)) {
    console.error(`The waste, ${usd(wasteUsd ?? (priced.wasteUsd || null))}, is above the limit of ${usd(limit)}.`)
    process.exitCode = 1
  } else {
    throw new Error(
      "Cannot check --max-waste, as some calls have no price. Give prices with --models, or use a limit of 0.",
    )
  }
}

export function define(command: Command): void {
  command
    .argument("[paths...]", "files, folders, or - for standard input (default: your coding agents' logs)")
    .option("--store <url>", "read a store's records: a SQLite file, or a redis:// or rediss:// URL")
    .option("--registry <name>", "the registry's name, if the store has several")
    .option("--prefix <part...>", "only the sessions whose id starts with these parts")
    .option("--since <time>", "only calls from this time or age on, such as 2027-01-31 or 12h", parseSince)
    .option("--models <file>", "JSON with prices and minimums, by model id")
    .option("--json", "print the report as JSON")
    .option("--html <file>", "also write the report as one web page")
    .option(
      "--max-waste <limit>",
      "exit with 1 above this many dollars, or this share of the bill, such as 5%",
      parseLimit,
    )
    .option("--top <n>", "how many rows each table shows", parseCount, 20)
    .option("--text", "quote the prompt text that differed, from files that hold whole requests")
    .addHelpText("after", `\n${acceptedLogs}`)
    .action(async (paths: string[], options: Options) => {
      if (options.html !== undefined) checkOutput(options.html, pageFile)
      if (paths.some((path) => /^\w+:\/\//.test(path))) throw new Error("Give a store's URL with --store.")
      const timeline = options.html === undefined ? undefined : new Timeline()
      const report = await run(paths, options, timeline)
      console.log(options.json ? printable(JSON.stringify(report, null, 2)) : formatReport(report, options.top))
      if (options.html !== undefined && timeline) writeOutput(options.html, pageFile, reportPage(report, timeline))
      if (options.maxWaste) checkWaste(report, options.maxWaste)
    })
}
