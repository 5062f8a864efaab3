import { printable, table } from "@warmline/audit"
import { createRegistry, inspect, sessionRef, summaryOf, toldInLog } from "@warmline/core"
import type { Namespace, PersistentStore } from "@warmline/store"
import { parseSessionKey } from "@warmline/store"
import type { Command } from "commander"
import * as Duration from "effect/Duration"
import { parseCount } from "../audit/options.ts"
import { chooseRegistry, openStore } from "../open-store.ts"
import { showTold } from "../told.ts"

interface Options {
  readonly registry?: string
  readonly json?: boolean
  readonly limit: number
  readonly text?: boolean
  /** True for the last turn. */
  readonly told?: number | true
}

interface Job {
  readonly store: PersistentStore
  readonly namespace: Namespace
  readonly id: readonly string[]
  readonly options: Options
}

/** What a subcommand found, for --json and for people. */
interface Result {
  readonly data: object
  readonly text: string
}

/** A URL in the wrong place would otherwise come back in a message, with its password. */
function withoutUrls(message: string): string {
  return message.replace(/\b\w+:\/\/.*/g, "<url>")
}

function spell(id: readonly string[]): string {
  return id.map((part) => (/^[\w.@:/-]+$/.test(part) ? part : JSON.stringify(part))).join(" ")
}

/** The two largest units, as in "6d 23h". */
function span(millis: number): string {
  const seconds = Duration.seconds(Math.max(1, Math.round(millis / 1000)))
  return Duration.format(seconds).split(" ", 2).join(" ")
}

async function find({ store, namespace, id, options }: Job) {
  const found = await store.peek(namespace, sessionRef(id).key, { log: options.told !== undefined })
  if (found) return found
  throw new Error(
    withoutUrls(`There is no session ${spell(id)} in ${namespace.name}. Give each part of its id as a word.`),
  )
}

async function list({ store, namespace, id, options }: Job): Promise<Result> {
  const keys = (await store.sessions(namespace, id.length > 0 ? sessionRef(id).key : "")).toSorted()
  const sessions = []
  for (const key of keys.slice(0, options.limit)) {
    const found = await store.peek(namespace, key)
    if (!found) continue
    const { memo, logItems, records, expiresIn } = found
    sessions.push({ id: parseSessionKey(key), sections: memo?.entries.length ?? 0, logItems, records, expiresIn })
  }
  const rows = sessions.map((row) => [
    spell(row.id),
    ...[row.sections, row.logItems, row.records].map(String),
    span(row.expiresIn),
  ])
  const listing = table([["session", "sections", "ledger items", "records", "expires in"], ...rows], [1, 2, 3])
  const more = keys.length > options.limit ? ` Raise --limit to see more than ${options.limit}.` : ""
  const text = `${rows.length > 0 ? `${listing}\n\n` : ""}${keys.length} session(s) in ${namespace.name}.${more}`
  return { data: { total: keys.length, sessions }, text }
}

async function show(job: Job): Promise<Result> {
  const { memo, items, logItems, records, expiresIn } = await find(job)
  const { told } = job.options
  if (told !== undefined) return showTold(toldInLog(items), told === true ? undefined : told)
  const entries = new Map(memo?.entries.map((entry) => [entry.section.name, entry]))
  const sections = inspect([...entries.values()].map(summaryOf), Date.now()).map((section) => {
    const entry = entries.get(section.name)
    const cleared = (entry?.resetCount ?? 0) < (memo?.resets.all ?? 0)
    return { ...section, cleared, text: job.options.text ? entry?.text : undefined }
  })
  const rows = sections.map(({ name, tier, version, chars, age, why, cleared }) => [
    name,
    tier,
    String(version),
    String(chars),
    span(age),
    cleared ? `${why} (since cleared)` : why,
  ])
  const paragraphs = [
    `${spell(job.id)}: ${logItems} ledger item(s), ${records} record(s), expires in ${span(expiresIn)}`,
    table([["section", "tier", "version", "chars", "age", "computed because"], ...rows], [2, 3]),
    ...sections.flatMap(({ name, text }) => (text ? `--- ${name}\n${text}` : [])),
  ]
  return { data: { id: job.id, logItems, records, expiresIn, sections }, text: paragraphs.join("\n\n") }
}

async function clear(job: Job): Promise<Result> {
  // A clear renews the session, and must do so by its own registry's lifetime.
  const { ttl } = await find(job)
  await createRegistry({ name: job.namespace.name, store: job.store, sessionTtl: ttl }).session(job.id).clear()
  return { data: { cleared: job.id }, text: `Cleared ${spell(job.id)}. Its next turn computes every section again.` }
}

async function erase({ store, namespace, id }: Job): Promise<Result> {
  const erased = await store.erase(namespace, sessionRef(id).key)
  return { data: { erased }, text: `Erased ${erased} session(s).` }
}

export function define(command: Command): void {
  command.configureOutput({ outputError: (message, write) => write(printable(withoutUrls(message))) })
  const add = (name: string, summary: string, id: [string, string], run: (job: Job) => Promise<Result>): Command =>
    command
      .command(name)
      .description(summary)
      .argument("<store>", "a SQLite file, or a redis:// or rediss:// URL (add ?keyPrefix=... if your client has one)")
      .argument(...id)
      .option("--registry <name>", "the registry's name, if the store has several")
      .option("--json", "print JSON")
      .action(async (location: string, parts: string[], options: Options) => {
        const store = await openStore(location)
        try {
          const registry = await chooseRegistry(store, options.registry)
          // Nothing that takes this space renews a session, so its lifetime is never used.
          const namespace = { name: registry, sessionTtl: 0, now: Date.now }
          const { data, text } = await run({ store, namespace, id: parts, options })
          console.log(printable(options.json ? JSON.stringify({ registry, ...data }, null, 2) : text))
        } finally {
          await store.close()
        }
      })

  const whole: [string, string] = ["<id...>", "the parts of the session's id, one word each"]
  const start = "the first parts of the ids, one word each"
  add("list", "list sessions", ["[prefix...]", start], list).option("--limit <n>", "how many to show", parseCount, 100)
  add("inspect", "show what a session holds", whole, show)
    .option("--text", "print each section's text too")
    .option("--told [turn]", "print what the model was told at this turn, or at the last", parseCount)
  add("clear", "make a session's next turn compute every section again", whole, clear)
  add("erase", "delete every session under a prefix, with its records", ["<prefix...>", start], erase)
}
