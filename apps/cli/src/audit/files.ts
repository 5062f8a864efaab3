import { closeSync, openSync, readSync } from "node:fs"
import { readdir, realpath, stat } from "node:fs/promises"
import { join } from "node:path"
import { StringDecoder } from "node:string_decoder"
import { acceptedLogs, type LogAudit } from "@warmline/audit"

interface Input {
  readonly path: string
  /** Zero for a pipe. */
  readonly bytes: number
  /** Found in a folder, and not named by the user. */
  readonly found: boolean
}

const standardInput = "-"
const barWidth = 30

/** The files that the arguments stand for, each once. */
async function inputsOf(paths: readonly string[]): Promise<Input[]> {
  const inputs = new Map<string, Input>()
  const add = async (path: string, found: boolean): Promise<void> => {
    const info = await stat(path).catch((error: NodeJS.ErrnoException) => {
      throw error.code === "ENOENT" ? new Error(`There is no file or folder ${path}.`) : error
    })
    if (info.isDirectory()) {
      if (found) return
      const names = (await readdir(path, { recursive: true })).filter((name) => /\.(jsonl|ndjson)$/i.test(name))
      if (names.length === 0) throw new Error(`There is no .jsonl or .ndjson file in ${path}. ${acceptedLogs}`)
      for (const name of names.sort()) await add(join(path, name), true)
    } else inputs.set(info.isFile() ? await realpath(path) : path, { path, bytes: info.size, found })
  }
  for (const path of paths) {
    if (path === standardInput) inputs.set(path, { path, bytes: 0, found: false })
    else await add(path, false)
  }
  return [...inputs.values()]
}

const buffer = Buffer.allocUnsafe(64 * 1024)

/** The command has nothing else to do meanwhile, and a stream would add about a quarter to its time. */
function* bytesOf(path: string): Generator<Buffer> {
  const file = openSync(path, "r")
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) yield buffer.subarray(0, size)
  } finally {
    closeSync(file)
  }
}

/** Writes to standard error, under a progress bar if that is a terminal. */
export class Status {
  #drawn = 0

  progress(done: number, total: number): void {
    if (!process.stderr.isTTY || performance.now() - this.#drawn < 100) return
    this.#drawn = performance.now()
    const part = Math.min(1, done / total)
    const bar = total > 0 ? `[${"#".repeat(part * barWidth).padEnd(barWidth, "-")}] ${Math.floor(part * 100)}%  ` : ""
    process.stderr.write(`\r\u001b[K${bar}${Math.round(done / 1e6)} MB`)
  }

  clear(): void {
    if (this.#drawn > 0) process.stderr.write("\r\u001b[K")
    this.#drawn = 0
  }

  /** `message` must be printable. */
  say(message: string): void {
    this.clear()
    console.error(message)
  }
}

/** Reads files, folders and standard input into the audit. `skipped` hears of other files in a folder. */
export async function readLogs(
  audit: LogAudit,
  paths: readonly string[],
  status: Status,
  skipped: (path: string) => void,
): Promise<void> {
  const inputs = await inputsOf(paths)
  const total = inputs.reduce((sum, { bytes }) => sum + bytes, 0)
  let done = 0
  async function* textOf(source: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<string> {
    const decoder = new StringDecoder()
    for await (const bytes of source) {
      done += bytes.length
      status.progress(done, total)
      yield decoder.write(bytes)
    }
  }
  for (const { path, found } of inputs) {
    const name = path === standardInput ? "stdin" : path
    const known = await audit.read(name, textOf(path === standardInput ? process.stdin : bytesOf(path)))
    if (!known && found) skipped(path)
    else if (!known) throw new Error(`${name} is not a log that warmline reads. ${acceptedLogs}`)
  }
}
