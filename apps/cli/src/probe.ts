import { fork } from "node:child_process"
import { once } from "node:events"
import { existsSync, readFileSync } from "node:fs"
import { resolve } from "node:path"
import type { Registry, ResolvedSection, SectionInfo } from "@warmline/core"
import * as Schema from "effect/Schema"

type Context = Readonly<Record<string, unknown>>

export interface Sample {
  /** The sample's value, as JSON, for each key that a section uses. */
  readonly inputs: Readonly<Record<string, string>>
  readonly sections: readonly ResolvedSection[]
  readonly userSections: readonly ResolvedSection[]
}

/** What one run of a user's module gave. */
export interface Probe {
  readonly declared: readonly SectionInfo[]
  /** The module's `live` export. */
  readonly live: readonly string[]
  readonly samples: readonly Sample[]
}

export interface Probing {
  /** A file of sample contexts. */
  readonly ctx?: string | undefined
  /** How many milliseconds ahead the module's clock is. */
  readonly shift?: number
  /** Leaves out the sections that read live data, whose sources may be out of reach. */
  readonly offline?: boolean
}

export const moduleHelp = "a JavaScript or TypeScript file whose default export is a registry"
export const ctxHelp = "a JSON file with a context, or a list of them (default: the module's samples export)"

const isContexts = Schema.is(Schema.NonEmptyArray(Schema.Record(Schema.String, Schema.Unknown)))
const isNames = Schema.is(Schema.Array(Schema.String))

export function readJson(path: string): unknown {
  const text = new TextDecoder().decode(readFileSync(path))
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new Error(`${path} is not JSON in UTF-8: ${(error as Error).message}`)
  }
}

/** Whether the declaration says that the text comes from something other than the code. */
export function declaresLive({ fixed, cacheBreak, refreshOn, maxAge, placement }: SectionInfo): boolean {
  return !fixed && Boolean(cacheBreak || refreshOn.length > 0 || maxAge || placement === "user")
}

function shiftClock(millis: number): void {
  const real = Date
  const now = (): number => real.now() + millis
  globalThis.Date = new Proxy(real, {
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
    apply: () => new real(now()).toString(),
    construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [now()], made),
  })
}

async function evaluate(module: string, { ctx: ctxFile, offline }: Probing): Promise<Probe> {
  if (!existsSync(module)) throw new Error(`There is no file ${module}. Name ${moduleHelp}.`)
  const { createJiti } = await import("jiti")
  const loader = createJiti(resolve(module), { fsCache: false, interopDefault: false, tsconfigPaths: true })
  const exported = await loader.import<Record<string, unknown>>(resolve(module))
  // The module may have its own copy of warmline, so a registry is known by its methods.
  const registry = (await exported.default) as Registry<Context> | undefined
  if (typeof registry?.preview !== "function" || typeof registry.close !== "function") {
    throw new Error(`${module} does not export a registry. End it with: export default registry`)
  }
  const given = ctxFile ? readJson(ctxFile) : exported.samples
  const contexts = given === undefined ? [{}] : [given].flat()
  if (!isContexts(contexts)) throw new Error(`${ctxFile ?? "samples"} must be a context object, or a list of them.`)
  const declared = registry.sections()
  const { live = [] } = exported
  if (!isNames(live) || live.some((name) => !declared.some((section) => section.name === name))) {
    throw new Error("The export `live` must be a list of the names of registered sections.")
  }
  const keys = [...new Set(declared.flatMap((section) => section.uses))]
  if (given === undefined && keys.length > 0) {
    throw new Error(`Sections use ${keys.join(", ")}. Export \`samples\` from ${module}, or pass --ctx file.json.`)
  }
  const spell = (value: unknown): string => (typeof value === "string" ? JSON.stringify(value) : String(value))
  // A shared section is still computed, to see whether it varies.
  const unshared = declared.filter((section) => section.tier === "session" && declaresLive(section))
  const skip = offline ? [...live, ...unshared.map(({ name }) => name)] : []
  const samples: Sample[] = []
  for (const ctx of contexts) {
    const { sections, userSections } = await registry.preview(ctx, { now: () => Date.now(), skip })
    samples.push({ inputs: Object.fromEntries(keys.map((key) => [key, spell(ctx[key])])), sections, userSections })
  }
  return { declared, live, samples }
}

/** The child's side of `probe`. It exits at once, whatever connections or timers the module has opened. */
export async function answerProbe(module: string, probing: Probing): Promise<void> {
  if (probing.shift) shiftClock(probing.shift)
  const answer = await evaluate(module, probing).catch((error: unknown) => String((error as Error)?.message ?? error))
  process.send?.(answer, () => process.exit())
}

/**
 * Loads the module in a new process and computes its sections. A process of its own also shows what the module decides
 * while it loads. Whatever it prints goes to stderr.
 */
export async function probe(module: string, probing: Probing): Promise<Probe> {
  const args = ["render", `--probe=${JSON.stringify(probing)}`, "--", module]
  const child = fork(process.argv[1] as string, args, { stdio: ["ignore", 2, 2, "ipc"] })
  let answer = `${module} ended the process before its sections were computed.` as Probe | string
  child.on("message", (message) => {
    answer = message as Probe | string
  })
  await once(child, "close")
  if (typeof answer === "string") throw new Error(answer)
  return answer
}

/** A sample's values for some keys: `tenant="acme"`. */
export function describeInputs({ inputs }: Sample, keys: readonly string[] = Object.keys(inputs)): string {
  return keys.map((key) => `${key}=${inputs[key]}`).join(" ")
}
