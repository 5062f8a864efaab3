import { existsSync, realpathSync, statSync } from "node:fs"
import { dirname, join, relative, sep } from "node:path"
import type { Primitive } from "@warmline/core"

/** A working directory and the repository around it, as real paths. */
export interface Place {
  readonly cwd: string
  /** The top of the repository, or `cwd` if there is none. */
  readonly root: string
  readonly inRepository: boolean
}

export function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException | undefined)?.code)
}

/** A worktree or a submodule has a `.git` file. */
function isRoot(folder: string): boolean {
  const git = statSync(join(folder, ".git"), { throwIfNoEntry: false })
  return git !== undefined && (git.isFile() || existsSync(join(folder, ".git", "HEAD")))
}

export function placeOf(given: Primitive): Place {
  if (typeof given !== "string" || !statSync(given, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${JSON.stringify(String(given))} is not a directory. Give the path of one as cwd.`)
  }
  const cwd = realpathSync.native(given)
  for (let root = cwd; ; root = dirname(root)) {
    if (isRoot(root)) return { cwd, root, inRepository: true }
    if (root === dirname(root)) return { cwd, root: cwd, inRepository: false }
  }
}

/** The names of the folders that lead from the root to `cwd`. */
export function stepsTo({ root, cwd }: Place): string[] {
  return relative(root, cwd).split(sep).filter(Boolean)
}
