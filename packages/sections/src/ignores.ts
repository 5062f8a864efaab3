import { join } from "node:path"
import ignore, { type Ignore } from "ignore"
import type { Watch } from "./file-cache.ts"
import { readInside } from "./read.ts"

/** The ignore rules in force in a folder, the nearest first. Paths are from the root, and a folder's ends in a slash. */
export type Ignores = ReadonlyArray<{ readonly base: string; readonly rules: Ignore }>

export const ignoreFiles = [".gitignore", ".ignore"]

/** A rule becomes a regular expression, and one that is too large to compile would fail the whole listing. */
const maxRuleLength = 1024

const rulesIn = (text: string): string[] => text.split("\n").filter((line) => line.trimEnd().length <= maxRuleLength)

const noRules = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true })

export function isIgnored(ignores: Ignores, path: string): boolean {
  for (const { base, rules } of ignores) {
    const { ignored, unignored } = rules.test(path.slice(base.length))
    if (ignored || unignored) return ignored
  }
  return false
}

/** The rules inside a folder: those from above it, and those of its own `files`, of which the last ranks highest. */
export async function enter(
  above: Ignores,
  { root, folder, files }: { readonly root: string; readonly folder: string; readonly files: readonly string[] },
  watch: Watch,
): Promise<Ignores> {
  // A nearer file may have let the folder back in. The rule that it overruled must not hide what the folder holds.
  const ignores = above.map(({ base, rules }) => {
    const path = folder.slice(base.length)
    if (!rules.ignores(path)) return { base, rules }
    const pattern = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`
    return { base, rules: noRules().add(rules).add({ pattern }) }
  })
  for (const name of files) {
    const path = join(root, folder, name)
    watch(path)
    const file = await readInside(root, path)
    if (file && "text" in file) ignores.unshift({ base: folder, rules: noRules().add(rulesIn(file.text)) })
  }
  return ignores
}
