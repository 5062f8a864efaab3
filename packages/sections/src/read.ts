import { createReadStream } from "node:fs"
import { realpath, stat } from "node:fs/promises"
import { isAbsolute, relative, sep } from "node:path"
import { text as decode } from "node:stream/consumers"
import { codeOf } from "./place.ts"
import { isSecretPath } from "./secrets.ts"

const maxBytes = 1_048_576

export type Reading = { readonly text: string } | { readonly refused: string }

/** The first megabyte of a file in a repository, with LF line ends. Undefined if there is no such file. */
export async function readInside(root: string, path: string): Promise<Reading | undefined> {
  let real: string
  try {
    real = await realpath(path)
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error))) return undefined
    throw error
  }
  const inside = relative(root, real)
  const steps = inside.split(sep)
  if (steps[0] === ".." || isAbsolute(inside)) return { refused: "it is a link that leaves the repository" }
  if (isSecretPath(inside) || (real !== path && steps.includes(".git"))) return { refused: "it may hold secrets" }
  if (!(await stat(real)).isFile()) return undefined
  const text = await decode(createReadStream(real, { end: maxBytes - 1 }))
  return text.includes("\0") ? { refused: "it is not saved as UTF-8" } : { text: text.replace(/\r\n?/g, "\n") }
}
