import { isUtf8 } from "node:buffer"
import { hash } from "node:crypto"
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "node:fs"
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { isSecretPath } from "warmline/sections"

export const digest = (text: string): string => hash("sha256", text)

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== ".." && !isAbsolute(way)
}

/** Where a path leads once its links are followed, even if its last parts do not exist yet. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path)
  if (lstatSync(path, { throwIfNoEntry: false })) throw new Error(`${basename(path)} is a broken link.`)
  return join(realPath(dirname(path)), basename(path))
}

export function readText(file: string): string {
  const stats = statSync(file)
  if (!stats.isFile()) throw new Error(`${basename(file)} is not a file.`)
  if (stats.size > 5_000_000) throw new Error(`${basename(file)} is over 5 MB.`)
  const bytes = readFileSync(file)
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Error(`${basename(file)} is not UTF-8 text.`)
  return bytes.toString()
}

/** The one gate between a path that the model gives and the disk. */
export class Workspace {
  readonly root: string
  readonly #state: string

  /** Both are real paths. `state` holds the saved conversations. */
  constructor(root: string, state: string) {
    this.root = root
    this.#state = state
  }

  /** The real path. Throws unless both it and the path as given are allowed. */
  locate(path: string): string {
    const given = resolve(this.root, path)
    return this.#allowed(realPath(this.#allowed(given, path)), path)
  }

  #allowed(file: string, path: string): string {
    if (!isInside(this.root, file)) throw new Error(`${path} is outside the workspace.`)
    const inside = relative(this.root, file)
    if (isSecretPath(inside) || isInside(this.#state, file)) throw new Error(`${path} may hold secrets.`)
    // Git runs what its configuration and hooks name, so writing there would be running a command.
    if (inside.toLowerCase().split(sep).includes(".git")) throw new Error(`${path} belongs to git.`)
    return file
  }
}
