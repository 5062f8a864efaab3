import { readdirSync, realpathSync, type Stats, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { acceptedLogs, count, type LogAudit, LogTooLargeError, printable } from "@warmline/audit"
import { findAgentLogs } from "./agent-logs.ts"
import { textOf, textOfFile } from "./log-text.ts"
import { databaseEntries, folderEntries, isMessageFile, isPartFile, isSqlite } from "./opencode-storage.ts"
import type { Status } from "./status.ts"

interface Input {
  readonly path: string
  readonly kind: "file" | "pipe" | "opencode session"
  /** Zero where it is not known. */
  readonly bytes: number
  /** Found in a folder, and not named by the user. */
  readonly found: boolean
}

const standardInput = "-"
const logName = /(?:\.(?:jsonl?|ndjson|har|log)(?:\.(?:gz|zst))?|(?<!\.tar)\.gz|^opencode.*\.db)$/i
const foldersWithoutLogs = new Set(["node_modules", ".git"])
/** How many of a folder's other files are named. */
const othersShown = 10

/** It follows links to files, and not those to folders, which can run in a circle. */
function logFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) return foldersWithoutLogs.has(entry.name) ? [] : logFilesIn(path)
      return logName.test(entry.name) && !isPartFile(path) ? [path] : []
    })
}

/** The files that the paths stand for, each once. */
function inputsOf(paths: readonly string[]): Input[] {
  const inputs = new Map<string, Input>()
  const addFile = (path: string, info: Stats, found: boolean): void => {
    const kind = info.isFile() ? "file" : "pipe"
    inputs.set(kind === "file" ? realpathSync(path) : path, { path, kind, bytes: info.size, found })
  }
  const addFound = (path: string): void => {
    if (isMessageFile(path)) {
      const folder = dirname(path)
      inputs.set(folder, { path: folder, kind: "opencode session", bytes: 0, found: true })
      return
    }
    const info = statSync(path, { throwIfNoEntry: false })
    if (info?.isFile()) addFile(path, info, true)
  }
  for (const path of paths) {
    if (path === standardInput) {
      inputs.set(path, { path, kind: "pipe", bytes: 0, found: false })
      continue
    }
    const info = statSync(path, { throwIfNoEntry: false })
    if (!info) throw new Error(`There is no file or folder ${path}.`)
    if (info.isDirectory()) logFilesIn(path).forEach(addFound)
    else addFile(path, info, false)
  }
  return [...inputs.values()]
}

/** Gives whether the input is a log. */
async function readInput(
  audit: LogAudit,
  { path, kind, bytes }: Input,
  onRead: (bytes: number) => void,
): Promise<boolean> {
  if (path === standardInput) return audit.read("stdin", textOf(process.stdin, onRead))
  if (kind === "opencode session") return audit.readEntries(path, folderEntries(path))
  if (kind === "pipe" || !isSqlite(path)) return audit.read(path, textOfFile(path, onRead))
  await audit.readEntries(path, databaseEntries(path))
  onRead(bytes)
  return audit.sources.at(-1)?.file === path
}

function firstFlaw({ rejection }: LogAudit): string {
  return rejection ? ` (from line ${rejection.line}, ${rejection.message})` : ""
}

/** A file that the user named must be a log. Of the other files in a folder, `skipped` hears why each was left out. */
async function readInputs(
  audit: LogAudit,
  inputs: readonly Input[],
  status: Status,
  skipped: (path: string, reason?: string) => void,
): Promise<void> {
  const total = inputs.reduce((sum, { bytes }) => sum + bytes, 0)
  let done = 0
  const onRead = (bytes: number): void => {
    done += bytes
    status.progress(done, total)
  }
  for (const input of inputs) {
    const name = input.path === standardInput ? "stdin" : input.path
    const isLog = await readInput(audit, input, onRead).catch((error: Error) => {
      const message = error instanceof LogTooLargeError ? error.message : `Cannot read ${name}: ${error.message}`
      if (!input.found) throw new Error(message)
      skipped(name, message)
      return true
    })
    if (isLog) continue
    if (input.found) skipped(name)
    else if (input.kind === "file" && isSqlite(name))
      throw new Error(`${name} is a database without opencode's messages. Give a store of warmline's with --store.`)
    else throw new Error(`${name} is not a log that warmline reads${firstFlaw(audit)}. ${acceptedLogs}`)
  }
}

/** Reads files, folders and standard input into the audit. */
export async function readLogs(audit: LogAudit, paths: readonly string[], status: Status): Promise<void> {
  const inputs = inputsOf(paths)
  if (paths.length > 0 && inputs.length === 0)
    throw new Error(`There is no log in ${paths.join(", ")}. ${acceptedLogs}`)
  let others = 0
  await readInputs(audit, inputs, status, (path, reason) => {
    if (reason) status.say(printable(reason))
    else if (others++ < othersShown) status.say(printable(`${path}: skipped: not a log that warmline reads`))
  })
  if (others > othersShown) status.say(`... and ${count(others - othersShown)} more files that are not logs.`)
}

/** Reads the logs of this user's coding agents, and says which. */
export async function readAgentLogs(audit: LogAudit, status: Status): Promise<void> {
  const places = findAgentLogs().map(({ agent, paths }) => ({ agent, paths, inputs: inputsOf(paths) }))
  for (const { agent, paths, inputs } of places) {
    const where = paths.length > 2 ? `${paths[0]} and ${count(paths.length - 1)} more places` : paths.join(" and ")
    status.say(printable(`Reading ${agent}: ${count(inputs.length)} file(s) in ${where}`))
  }
  const inputs = places.flatMap((place) => place.inputs.map((input) => ({ ...input, found: true })))
  // Agents keep notes of their own among their logs.
  await readInputs(audit, inputs, status, (_, reason) => reason && status.say(printable(reason)))
}
