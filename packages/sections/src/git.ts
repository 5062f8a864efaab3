import { execFile } from "node:child_process"
import { existsSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import { promisify } from "node:util"
import { FileCache, type Watch } from "./file-cache.ts"
import { codeOf, type Place, placeOf } from "./place.ts"
import { maskSecrets } from "./secrets.ts"

const settings = [
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "log.showSignature=false",
  "safe.bareRepository=explicit",
].flatMap((setting) => ["-c", setting])

/** A hook's environment has variables such as GIT_DIR, which would point git at another repository. */
function environmentFor(root: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name))
  return {
    ...Object.fromEntries(inherited),
    GIT_CEILING_DIRECTORIES: dirname(root),
    GIT_OPTIONAL_LOCKS: "0",
    // A partial clone fetches what it lacks, through whatever transport its configuration names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
    WARMLINE_EMPTY: "",
    LC_ALL: "C",
  }
}

async function spawnGit({ cwd, root }: Place, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const all = ["-C", cwd, `--work-tree=${root}`, "--no-pager", "--literal-pathspecs", ...settings, ...args]
  try {
    const options = { env: environmentFor(root), signal, maxBuffer: 64 * 1024 * 1024, windowsHide: true }
    return (await promisify(execFile)("git", all, options)).stdout
  } catch (cause) {
    const { stderr, message } = cause as { stderr?: string; message: string }
    const error = new Error(`git failed: ${maskSecrets(stderr?.trim() || message).slice(0, 1000)}`)
    throw Object.assign(error, { code: codeOf(cause) })
  }
}

/** Git passes a changed file through its filter to compare it. No switch turns filters off, so each is blanked by name. */
async function filterOverrides(place: Place, watch: Watch, signal?: AbortSignal): Promise<string[]> {
  watch(join(place.root, ".git"))
  const listed = await spawnGit(
    place,
    ["config", "--list", "--name-only", "--show-scope", "--show-origin", "-z"],
    signal,
  )
  const overrides = new Set<string>()
  for (const [, scope, origin = "", key = ""] of listed.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)) {
    const file = origin.startsWith("file:") && resolve(place.root, origin.slice("file:".length))
    if (file) watch(existsSync(file) ? file : null)
    // These name files that may not exist yet.
    if (/^(?:local|worktree)$/.test(scope ?? "") && /^include|^extensions\.worktreeconfig$/.test(key)) watch(null)
    if (!key.startsWith("filter.")) continue
    if (key.includes("\uFFFD"))
      throw new Error("A git filter's name is not UTF-8, so it cannot be turned off. Rename it.")
    overrides.add(`--config-env=${key}=WARMLINE_EMPTY`)
  }
  return [...overrides]
}

const filters = new FileCache<readonly string[]>()

export async function gitIn(place: Place, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const overrides = await filters.get(`${place.root}\0${place.cwd}`, (watch) => filterOverrides(place, watch, signal))
  return spawnGit(place, [...overrides, ...args], signal)
}

/**
 * Runs git as `gitStatus` does: with no optional lock, hook, file monitor, filter, pager or network. It gives the output
 * unmasked. The arguments are trusted: add `--ignore-submodules=dirty` to a status or a diff, and use `diff-index`.
 */
export async function runGit(
  directory: string,
  args: readonly string[],
  { signal }: { readonly signal?: AbortSignal } = {},
): Promise<string> {
  const place = placeOf(directory)
  if (!place.inRepository) throw new Error(`${JSON.stringify(directory)} is not in a git repository.`)
  return gitIn(place, args, signal)
}
