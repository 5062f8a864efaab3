import { asDiff } from "./change.ts"
import { FileCache } from "./file-cache.ts"
import { placeOf } from "./place.ts"
import { count, type Overrides, overridesReader, type ReadyMade } from "./ready-made.ts"
import { maskSecrets } from "./secrets.ts"
import { oneLine } from "./text.ts"
import { type FileEntry, type FileList, type ListFilesOptions, walk } from "./walk.ts"

export interface DirectoryListingOptions extends Overrides, Omit<ListFilesOptions, "signal"> {}

const overridesOf = overridesReader("directoryListing", { maxEntries: count(1, 2_000), maxDepth: count(1, 100) })

function remark({ kind, omitted }: FileEntry): string {
  if (kind === "link") return " [link]"
  if (omitted === null) return " [not opened]"
  return omitted > 0 ? ` [${omitted} not shown]` : ""
}

function render({ entries, omitted }: FileList): string {
  if (entries.length === 0) return "The working directory has no files, apart from any that are ignored."
  // One pass masks every name, and masking keeps the lines.
  const masked = maskSecrets(entries.map(({ path }) => oneLine(path, Number.POSITIVE_INFINITY)).join("\n")).split("\n")
  const lines = entries.map((entry, index) => {
    const name = masked[index] ?? ""
    return (name.length > 300 ? `${name.slice(0, 300)} [cut]` : name) + remark(entry)
  })
  if (omitted > 0) lines.push(`[${omitted} more not shown]`)
  return `Files in the working directory, without those that are ignored:\n${lines.join("\n")}`
}

/** The paths under `ctx.cwd`, with no sizes or times. Whoever can name a file writes this text, so it is placed as user text. */
export function directoryListing(options: DirectoryListingOptions = {}): ReadyMade<"cwd"> {
  const overrides = overridesOf(options)
  const { maxEntries, maxDepth } = options
  const cache = new FileCache<string>()
  return {
    name: "files",
    placement: "user",
    uses: ["cwd"],
    cacheBreak: "files come and go as the agent works",
    onError: "omit",
    describeChange: asDiff(0),
    compute: async ({ cwd }, tools) => {
      if (cwd === null) return null
      const place = placeOf(cwd)
      return cache.get(`${place.root}\0${place.cwd}`, async (watch) =>
        render(await walk(place, { maxEntries, maxDepth, signal: tools.signal }, watch)),
      )
    },
    ...overrides,
  }
}
