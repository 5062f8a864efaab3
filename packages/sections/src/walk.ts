import { readdir } from "node:fs/promises"
import { join } from "node:path"
import { optionsGuard } from "@warmline/errors"
import * as Schema from "effect/Schema"
import type { Watch } from "./file-cache.ts"
import { enter, type Ignores, ignoreFiles, isIgnored } from "./ignores.ts"
import { codeOf, type Place, placeOf, stepsTo } from "./place.ts"
import { count } from "./ready-made.ts"
import { isSecretPath } from "./secrets.ts"
import { fairShares } from "./text.ts"

export interface ListFilesOptions {
  /** Default 200. Shallow entries come first, and the folders of one level share what is left evenly. */
  readonly maxEntries?: number
  /** How many levels to list. Default 3. */
  readonly maxDepth?: number
  readonly signal?: AbortSignal
}

export interface FileEntry {
  /** From the listed directory, with forward slashes. A directory's ends in one. */
  readonly path: string
  readonly kind: "file" | "directory" | "link" | "other"
  /** For a directory: how many of its entries are left out, or null if it was not opened. Otherwise 0. */
  readonly omitted: number | null
}

export interface FileList {
  /** Sorted by code unit. */
  readonly entries: readonly FileEntry[]
  /** How many entries of the listed directory itself are left out. */
  readonly omitted: number
}

type Entry = { -readonly [Key in keyof FileEntry]: FileEntry[Key] }
interface Folder {
  readonly entry: Entry
  readonly above: Ignores
}

const byPath = (a: FileEntry, b: FileEntry): number => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0)
const excludesOf = (folder: string): string[] => (folder === "" ? [".git/info/exclude"] : [])

export async function walk(place: Place, options: ListFilesOptions, watch: Watch): Promise<FileList> {
  const { maxEntries = 200, maxDepth = 3, signal } = options
  const { root } = place
  let start = ""
  let outer: Ignores = []
  for (const step of stepsTo(place)) {
    outer = await enter(outer, { root, folder: start, files: [...excludesOf(start), ...ignoreFiles] }, watch)
    start += `${step}/`
  }

  async function open({ entry, above }: Folder): Promise<{ entry: Entry; ignores: Ignores; children: Entry[] }> {
    const folder = start + entry.path
    watch(join(root, folder))
    const items = await readdir(join(root, folder), { withFileTypes: true })
    const files = [...excludesOf(folder), ...ignoreFiles.filter((file) => items.some(({ name }) => name === file))]
    const ignores = await enter(above, { root, folder, files }, watch)
    const children: Entry[] = []
    for (const item of items) {
      const kind = item.isFile() ? "file" : item.isDirectory() ? "directory" : item.isSymbolicLink() ? "link" : "other"
      const path = entry.path + item.name + (kind === "directory" ? "/" : "")
      if (item.name === ".git" || isIgnored(ignores, start + path)) continue
      children.push({ path, kind, omitted: kind === "directory" ? null : 0 })
    }
    return { entry, ignores, children: children.sort(byPath) }
  }

  const top: Entry = { path: "", kind: "directory", omitted: 0 }
  const entries: Entry[] = []
  let level: Folder[] = [{ entry: top, above: outer }]
  for (let depth = 0; depth < maxDepth && level.length > 0 && entries.length < maxEntries; depth++) {
    const opened: Array<Awaited<ReturnType<typeof open>>> = []
    for (const folder of level) {
      signal?.throwIfAborted()
      try {
        opened.push(await open(folder))
      } catch (error) {
        if (depth === 0 || !["EACCES", "EPERM", "ENOENT", "ENOTDIR"].includes(codeOf(error))) throw error
      }
    }
    const shares = fairShares(
      opened.map(({ children }) => children.length),
      maxEntries - entries.length,
    )
    level = []
    for (const [index, { entry, ignores, children }] of opened.entries()) {
      const shown = children.slice(0, shares[index])
      entry.omitted = children.length - shown.length
      for (const child of shown) {
        entries.push(child)
        if (child.kind === "directory" && !isSecretPath(child.path)) level.push({ entry: child, above: ignores })
      }
    }
  }
  return { entries: entries.sort(byPath), omitted: top.omitted ?? 0 }
}

const checkOptions = optionsGuard(
  "listFiles",
  Schema.Struct({
    maxEntries: count(1, 1_000_000),
    maxDepth: count(1, 100),
    signal: Schema.optional(Schema.instanceOf(AbortSignal)),
  }),
)

/** What `directoryListing` shows, as data. It opens no link, no ignored folder and no secret one. Names are not masked. */
export async function listFiles(directory: string, options: ListFilesOptions = {}): Promise<FileList> {
  checkOptions(options)
  return walk(placeOf(directory), options, () => {})
}
