import { LRUCache } from "lru-cache"
import { asDiff } from "./change.ts"
import { gitIn } from "./git.ts"
import { codeOf, type Place, placeOf } from "./place.ts"
import { count, type Overrides, overridesReader, type ReadyMade } from "./ready-made.ts"
import { maskRepeated, maskSecrets } from "./secrets.ts"
import { oneLine } from "./text.ts"

export interface GitStatusOptions extends Overrides {
  /** The most changed files to name. Default 50. */
  readonly maxFiles?: number
  /** How many of the latest commits to show. Default 5. */
  readonly commits?: number
}

const overridesOf = overridesReader("gitStatus", { maxFiles: count(0, 500), commits: count(0, 100) })

/** Looking inside a submodule would run git there, under the submodule's own configuration. */
const statusArgs = [
  ...["status", "--porcelain=v2", "-z", "--branch", "--ahead-behind"],
  ...["--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty"],
]

/** How many fields come before the path, in each kind of record. */
const fieldsBefore: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 }

const shown = (text: string): string => oneLine(maskRepeated(text))

function changeLine(record: string): string {
  const fields = record.split(" ")
  const [kind = "", code = ""] = fields
  return `${kind === "?" ? "??" : code} ${shown(fields.slice(fieldsBefore[kind]).join(" "))}`
}

function branchLine(header: (name: string) => string | undefined): string {
  const head = header("head") ?? ""
  const branch = head === "(detached)" ? "HEAD is detached" : `Branch: ${shown(head)}`
  const [, ahead, behind] = header("ab")?.match(/^\+(\d+) -(\d+)$/) ?? []
  if (header("oid") === "(initial)") return `${branch} (no commits yet)`
  return ahead ? `${branch} (${ahead} ahead of and ${behind} behind ${shown(header("upstream") ?? "")})` : branch
}

function changeLines(changes: readonly string[], maxFiles: number): string[] {
  if (changes.length === 0) return ["Changes: none"]
  return [
    "Changes (staged, unstaged, path from the repository's root):",
    ...changes.slice(0, maxFiles).map(changeLine),
    ...(changes.length > maxFiles ? [`[${changes.length - maxFiles} more not shown]`] : []),
  ]
}

/** The branch, the changed files and the latest commits. Others write those names and subjects, so it is placed as user text. */
export function gitStatus(options: GitStatusOptions = {}): ReadyMade<"cwd"> {
  const overrides = overridesOf(options)
  const { maxFiles = 50, commits = 5 } = options
  const logs = new LRUCache<string, string[]>({ max: 200 })

  async function commitLines(place: Place, head: string, signal: AbortSignal): Promise<string[]> {
    const key = `${place.root}\0${head}`
    const held = logs.get(key)
    if (held) return held
    const args = ["log", "-z", `--max-count=${commits}`, "--encoding=UTF-8", "--format=%H %s", head, "--"]
    const records = (await gitIn(place, args, signal)).split("\0").slice(0, -1)
    // Git's own abbreviation grows with the repository.
    const lines = records.map(
      (record) => `${record.slice(0, 10)} ${oneLine(maskSecrets(record.slice(head.length + 1)), 200)}`,
    )
    // A shorter history may be a shallow clone's, which can deepen.
    if (lines.length === commits) logs.set(key, lines)
    return lines
  }

  async function status(place: Place, signal: AbortSignal): Promise<string> {
    const records = (await gitIn(place, statusArgs, signal)).split("\0").slice(0, -1)
    const header = (name: string): string | undefined =>
      records.find((record) => record.startsWith(`# branch.${name} `))?.slice(`# branch.${name} `.length)
    const changes = records.filter((record) => !record.startsWith("#"))
    const head = header("oid") ?? "(initial)"
    const log =
      head === "(initial)" || commits === 0 ? [] : ["Latest commits:", ...(await commitLines(place, head, signal))]
    return [branchLine(header), ...changeLines(changes, maxFiles), ...log].join("\n")
  }

  return {
    name: "git",
    placement: "user",
    uses: ["cwd"],
    cacheBreak: "the working tree changes as the agent edits",
    onError: "omit",
    describeChange: asDiff(1),
    compute: async ({ cwd }, tools) => {
      const place = cwd === null ? undefined : placeOf(cwd)
      if (!place?.inRepository) return null
      return status({ ...place, cwd: place.root }, tools.signal).catch((error) => {
        if (codeOf(error) === "ENOENT") return null
        throw error
      })
    },
    ...overrides,
  }
}
