import { join } from "node:path"
import { suffixFor } from "@warmline/layout"
import * as Schema from "effect/Schema"
import { asDiff } from "./change.ts"
import { FileCache, type Watch } from "./file-cache.ts"
import { type Place, placeOf, stepsTo } from "./place.ts"
import { readInside } from "./read.ts"
import { count, type Overrides, overridesReader, type ReadyMade } from "./ready-made.ts"
import { maskSecrets } from "./secrets.ts"
import { fairShares, quoted } from "./text.ts"

export interface ProjectInstructionsOptions extends Overrides {
  /** The names to look for in each folder, in order. Default AGENTS.md and CLAUDE.md. */
  readonly files?: readonly string[]
  /** The most characters to take from all the files together. Default 40,000. */
  readonly maxChars?: number
}

interface Found {
  readonly path: string
  readonly text: string
  readonly refused?: string
}

const overridesOf = overridesReader("projectInstructions", {
  files: Schema.optional(Schema.Array(Schema.NonEmptyString)),
  maxChars: count(1, 250_000),
})

const lead = "The project's instruction files, from its root down. Where they disagree, the later file applies."

async function find(place: Place, names: readonly string[], watch: Watch): Promise<Found[]> {
  const steps = stepsTo(place)
  const found: Found[] = []
  for (let depth = 0; depth <= steps.length; depth++) {
    // CLAUDE.md is often a link to the AGENTS.md beside it, or a copy.
    const seen = new Set([""])
    for (const name of names) {
      const path = [...steps.slice(0, depth), name].join("/")
      watch(join(place.root, path))
      const file = await readInside(place.root, join(place.root, path))
      if (!file) continue
      if ("refused" in file) found.push({ path, text: "", refused: file.refused })
      else if (!seen.has(file.text.trim())) {
        seen.add(file.text.trim())
        found.push({ path, text: maskSecrets(file.text.trim()) })
      }
    }
  }
  return found
}

function render({ path, text, refused }: Found, share: number): string {
  const name = quoted(maskSecrets(path))
  if (refused) return `[${name} is left out: ${refused}.]`
  const tag = `file${suffixFor(text, /<\/?file\b/i)}`
  if (text.length <= share) return `<${tag} path=${name}>\n${text}\n</${tag}>`
  const lineEnd = text.lastIndexOf("\n", share)
  const kept = text.slice(0, lineEnd > share / 2 ? lineEnd : share)
  return `<${tag} path=${name}>\n${kept}\n[Cut here. Read the file for the rest.]\n</${tag}>`
}

/** AGENTS.md and CLAUDE.md, from the repository's root down to `ctx.cwd`, with the project's authority. */
export function projectInstructions(options: ProjectInstructionsOptions = {}): ReadyMade<"cwd"> {
  const overrides = overridesOf(options)
  const { files = ["AGENTS.md", "CLAUDE.md"], maxChars = 40_000 } = options
  const cache = new FileCache<string>()
  async function load(place: Place, watch: Watch): Promise<string> {
    const found = await find(place, files, watch)
    const shares = fairShares(
      found.map(({ text }) => text.length),
      maxChars,
    )
    return found.length === 0 ? "" : [lead, ...found.map((file, at) => render(file, shares[at] ?? 0))].join("\n")
  }
  return {
    name: "project-instructions",
    layer: "instructions",
    source: "project",
    uses: ["cwd"],
    cacheBreak: "the instruction files can be edited at any time",
    describeChange: asDiff(2, /^<file[\w-]* path=/),
    compute: async ({ cwd }) => {
      if (cwd === null) return null
      const place = placeOf(cwd)
      return (await cache.get(`${place.root}\0${place.cwd}`, (watch) => load(place, watch))) || null
    },
    ...overrides,
  }
}
