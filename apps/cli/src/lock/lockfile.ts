import { existsSync } from "node:fs"
import { buildPrompt, digest } from "@warmline/layout"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { type OutputKind, writeOutput } from "../output-file.ts"
import { declaresLive, describeInputs, type Probe, readJson, type Sample } from "../probe.ts"

const lockfileVersion = 1

const Value = Schema.Struct({
  /** The values that the section was computed from. */
  sample: Schema.optional(Schema.String),
  fingerprint: Schema.String,
  chars: Schema.Int,
  lines: Schema.Array(Schema.String),
})

const Entry = Schema.Struct({
  name: Schema.String,
  tier: Schema.String,
  layer: Schema.String,
  order: Schema.optional(Schema.Finite),
  version: Schema.optional(Schema.Int),
  uses: Schema.optional(Schema.Array(Schema.String)),
  refreshOn: Schema.optional(Schema.Array(Schema.String)),
  maxAge: Schema.optional(Schema.Finite),
  cacheBreak: Schema.optional(Schema.String),
  onChange: Schema.optional(Schema.String),
  placement: Schema.optional(Schema.String),
  source: Schema.optional(Schema.String),
  /** A section that reads live data is locked by its declaration alone. */
  values: Schema.Union([Schema.Literal("live"), Schema.Array(Value)]),
})

const Lock = Schema.Struct({
  lockfileVersion: Schema.Literal(lockfileVersion),
  prefixFingerprint: Schema.String,
  sections: Schema.Array(Entry),
})

export type Entry = typeof Entry.Type
export type Lock = typeof Lock.Type

/** The same run as it would be from a checkout with LF line ends. */
export function withUnixLines(run: Probe): Probe {
  const convert = (sections: Sample["sections"]): Sample["sections"] =>
    sections.map((section) => ({ ...section, text: section.text.replaceAll("\r\n", "\n") }))
  const samples = run.samples.map((sample) => ({
    ...sample,
    sections: convert(sample.sections),
    userSections: convert(sample.userSections),
  }))
  return { ...run, samples }
}

/** Each section's text for each distinct set of its inputs. */
export function textsOf(run: Probe): Map<string, Map<string, string>> {
  const texts = new Map(run.declared.map(({ name }) => [name, new Map<string, string>()]))
  for (const sample of run.samples) {
    const values = new Map([...sample.sections, ...sample.userSections].map(({ name, text }) => [name, text]))
    for (const { name, uses } of run.declared)
      texts.get(name)?.set(describeInputs(sample, uses), values.get(name) ?? "")
  }
  return texts
}

/** `varying` names the sections that were seen to differ between runs. Defaults are left out, to keep reviews short. */
export function lockOf(run: Probe, varying: ReadonlySet<string>): Lock {
  const texts = textsOf(run)
  const live = new Set([...run.live, ...varying, ...run.declared.filter(declaresLive).map(({ name }) => name)])
  const valuesOf = (name: string): Entry["values"] =>
    [...(texts.get(name) ?? [])]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([sample, text]) => ({
        sample: sample || undefined,
        fingerprint: digest(text),
        chars: text.length,
        lines: text === "" ? [] : text.split("\n"),
      }))
  const sections = run.declared
    .map(
      (section): Entry => ({
        name: section.name,
        tier: section.tier,
        layer: section.layer,
        order: section.order || undefined,
        version: section.version || undefined,
        uses: section.uses.length > 0 ? section.uses : undefined,
        refreshOn: section.refreshOn.length > 0 ? section.refreshOn.toSorted() : undefined,
        maxAge: section.maxAge ?? undefined,
        cacheBreak: section.cacheBreak,
        onChange: section.onChange === "append" ? undefined : section.onChange,
        placement: section.placement === "system" ? undefined : section.placement,
        source: section.source,
        values: live.has(section.name) ? "live" : valuesOf(section.name),
      }),
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1))
  const locked = run.samples[0]?.sections.filter(({ name }) => !live.has(name)) ?? []
  return { lockfileVersion, prefixFingerprint: buildPrompt({ sections: locked }).prefixFingerprint, sections }
}

/** A lockfile is replaced even if a merge has broken it, but not if it has a later format. */
export const lockFile: OutputKind = {
  option: "--lock",
  description: "a lockfile that this warmline can write",
  extension: /\.json$/i,
  recognises(start) {
    const merged = start.replace(/^(?:<{7}|={7}|\|{7}|>{7}).*/gm, "")
    const [, version] = /^\s*\{\s*"lockfileVersion":\s*(\d+),\s*"prefixFingerprint":/.exec(merged) ?? []
    return Number(version) <= lockfileVersion
  },
  wayOut: "Give --lock another name. If a later warmline wrote the file, upgrade warmline.",
}

export function writeLock(path: string, lock: Lock): void {
  writeOutput(path, lockFile, `${JSON.stringify(lock, null, 2)}\n`)
}

export function readLock(path: string): Lock {
  if (!existsSync(path)) throw new Error(`There is no ${path}. Write it with --update, and commit it.`)
  let json: unknown
  try {
    json = readJson(path)
  } catch (error) {
    throw new Error(`${(error as Error).message}. After a merge conflict, write it again with --update.`)
  }
  const version = (json as Partial<Lock> | null)?.lockfileVersion
  if (Number(version) > lockfileVersion) {
    throw new Error(
      `${path} has format ${version}, and this warmline reads format ${lockfileVersion}. Upgrade warmline.`,
    )
  }
  const decoded = Schema.decodeUnknownResult(Lock)(json)
  if (Result.isSuccess(decoded)) return decoded.success
  throw new Error(`${path} is not a lockfile: ${decoded.failure.message}\nDelete it and run --update.`)
}
