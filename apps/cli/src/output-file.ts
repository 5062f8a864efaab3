import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import { basename, dirname, join, resolve } from "node:path"

/** A kind of file that a command writes. It is the only kind that the command may replace. */
export interface OutputKind {
  /** The option that names the file, such as `--html`. */
  readonly option: string
  /** Such as "a lockfile". */
  readonly description: string
  /** An empty file is replaced only under such a name, as it could be a log or a store that has just been made. */
  readonly extension: RegExp
  /** Whether a file that starts with this text is of this kind. The text has no byte-order mark. */
  readonly recognises: (start: string) => boolean
  readonly wayOut: string
}

const startBytes = 4096

function startOf(file: string): string {
  const bytes = Buffer.alloc(startBytes)
  const handle = fs.openSync(file, "r")
  try {
    return new TextDecoder().decode(bytes.subarray(0, fs.readSync(handle, bytes)))
  } finally {
    fs.closeSync(handle)
  }
}

/** Where a path leads, even through a link to a file that does not exist yet. */
function followLinks(path: string): string {
  const file = join(fs.realpathSync.native(dirname(path)), basename(path))
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()
  return isLink ? followLinks(resolve(dirname(file), fs.readlinkSync(file))) : file
}

/**
 * Throws unless `path` can be written without the loss of anything else. Call it before doing any work.
 * Gives the file to replace, or undefined for a pipe or a device such as /dev/null, which holds nothing to lose.
 */
export function checkOutput(path: string, kind: OutputKind): string | undefined {
  const refusal = (cause: string): Error => new Error(`${kind.option} ${path}: ${cause} Nothing was written.`)
  const old = fs.statSync(path, { throwIfNoEntry: false })
  if (old?.isFIFO() || old?.isCharacterDevice()) return undefined
  if (path === "" || (old && !old.isFile())) throw refusal("this is not a file. Give a file's name.")
  if (!fs.existsSync(dirname(path))) throw refusal(`there is no folder ${dirname(path)}. Make it first.`)
  const file = followLinks(path)
  if (/-(?:wal|shm|journal)$/i.test(file))
    throw refusal(`SQLite keeps a database's data under this name. ${kind.wayOut}`)
  if (old && !(old.size === 0 ? kind.extension.test(file) : kind.recognises(startOf(file)))) {
    throw refusal(`this file exists and is not ${kind.description}, so it will not be replaced. ${kind.wayOut}`)
  }
  for (const needed of old ? [file, dirname(file)] : [dirname(file)]) fs.accessSync(needed, fs.constants.W_OK)
  return file
}

/** Writes the whole text or nothing. A link keeps leading to the file, and the file keeps its permissions. */
export function writeOutput(path: string, kind: OutputKind, text: string): void {
  // Another file may have taken the name while the command worked.
  const file = checkOutput(path, kind)
  if (file === undefined) {
    fs.writeFileSync(path, text)
    return
  }
  const mode = fs.statSync(file, { throwIfNoEntry: false })?.mode
  const draft = join(dirname(file), `.warmline-${randomUUID()}`)
  try {
    fs.writeFileSync(draft, text, { flag: "wx", flush: true, mode })
    if (mode !== undefined) fs.chmodSync(draft, mode)
    fs.renameSync(draft, file)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}
