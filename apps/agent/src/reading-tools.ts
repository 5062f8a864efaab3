import { join, relative } from "node:path"
import { setImmediate } from "node:timers/promises"
import * as Schema from "effect/Schema"
import { listFiles, maskSecrets, runGit } from "warmline/sections"
import { maxChars, tool } from "./tool.ts"
import { digest, readText } from "./workspace.ts"

const optionalPath = Schema.optionalKey(Schema.String)
const upTo = (maximum: number) => Schema.optionalKey(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum })))

/** The whole file is masked first, so that no range or search can pick a secret apart. */
const linesOf = (text: string): string[] =>
  maskSecrets(text)
    .replace(/^\uFEFF|\r?\n$/g, "")
    .split(/\r?\n/)
const clip = (line: string, max: number): string => (line.length > max ? `${line.slice(0, max)} [cut]` : line)

function unlessRefused<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt()
  } catch {
    return undefined
  }
}

export const listFilesTool = tool(
  "list_files",
  "Lists a directory, without ignored files. `omitted` counts a directory's entries that are not shown; null means that it was not opened.",
  Schema.Struct({ path: optionalPath, depth: upTo(10) }),
  ({ path = ".", depth = 2 }, { workspace, signal }) => listFiles(workspace.locate(path), { maxDepth: depth, signal }),
)

export const searchTool = tool(
  "search",
  "Finds literal text of up to 250 characters, in any letter case, in the files of a directory that are not ignored. It gives up to 100 lines.",
  Schema.Struct({ text: Schema.NonEmptyString.check(Schema.isMaxLength(250)), path: optionalPath }),
  async ({ text, path = "." }, { workspace, signal }) => {
    const folder = workspace.locate(path)
    const { entries, omitted } = await listFiles(folder, { maxEntries: 50_000, maxDepth: 100, signal })
    const wanted = text.toLowerCase()
    const has = (content: string): boolean => content.toLowerCase().includes(wanted)
    const matches: string[] = []
    let skipped = omitted
    for (const entry of entries) {
      skipped += entry.omitted ?? 1
      if (entry.kind !== "file") continue
      await setImmediate(undefined, { signal })
      const name = relative(workspace.root, join(folder, entry.path))
      const content = unlessRefused(() => readText(workspace.locate(name)))
      if (content === undefined) skipped++
      for (const [index, line] of (content && has(content) ? linesOf(content) : []).entries()) {
        if (!has(line)) continue
        if (matches.length === 100) return { matches, more: true, skipped }
        matches.push(`${name}:${index + 1}: ${clip(line, 200)}`)
      }
    }
    return { matches, more: false, skipped }
  },
)

export const readFileTool = tool(
  "read_file",
  "Reads a range of a text file: by default 200 lines from line 1. Secrets in it appear as [masked].",
  Schema.Struct({ path: Schema.String, from: upTo(10_000_000), lines: upTo(500) }),
  async ({ path, from = 1, lines = 200 }, { workspace, conversation }) => {
    const file = workspace.locate(path)
    const content = readText(file)
    const all = linesOf(content)
    if (from > all.length) throw new Error(`${path} ends at line ${all.length}.`)
    const shown = all.slice(from - 1, from - 1 + lines).map((line) => clip(line, 2000))
    while (shown.join("\n").length > maxChars) shown.pop()
    conversation.seen[file] = digest(content)
    return { from, to: from + shown.length - 1, totalLines: all.length, text: shown.join("\n") }
  },
)

export const gitDiffTool = tool(
  "git_diff",
  "Shows how tracked files differ from the last commit, staged or not. Secret files are withheld.",
  Schema.Struct({ path: optionalPath }),
  async ({ path = "." }, { workspace, signal }) => {
    const git = (...args: string[]): Promise<string> => runGit(workspace.root, args, { signal })
    const emptyTree = (): Promise<string> => git("hash-object", "-t", "tree", "/dev/null")
    const base = (await git("rev-parse", "--verify", "HEAD").catch(emptyTree)).trim()
    // Unlike `git diff`, this neither writes the index nor runs a diff program that the repository names.
    const diff = (...args: string[]): Promise<string> =>
      git("diff-index", "--relative", "--ignore-submodules=dirty", base, ...args)
    const names = (await diff("--name-only", "-z", "--", workspace.locate(path))).split("\0").filter(Boolean)
    const allowed = new Set(names.filter((name) => unlessRefused(() => workspace.locate(name))))
    const withheld = names.filter((name) => !allowed.has(name))
    // As a path, a file that became a directory would bring in all that the directory holds.
    const folders = new Set(
      withheld.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))),
    )
    const paths = [...allowed].filter((name) => !folders.has(name))
    return { diff: paths.length > 0 ? await diff("--patch", "--", ...paths) : "", withheld: withheld.join("\n") }
  },
)
