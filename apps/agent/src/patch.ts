import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { digest, readText, type Workspace } from "./workspace.ts"

export interface FilePatch {
  readonly path: string
  readonly edits?: ReadonlyArray<{ readonly find: string; readonly replace: string }>
  readonly create?: string
}

interface Change {
  readonly file: string
  readonly before: string | undefined
  readonly after: string
}

/** Either line end matches, and new lines end as the line that they land on does. */
function edit(text: string, find: string, replace: string, path: string): string {
  const pattern = find.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\r?\n/g, "(?:\\r\\n|(?<!\\r)\\n)")
  const places = text.matchAll(new RegExp(`(?=(${pattern}))`, "g"))
  const [match, another] = places
  if (!match) throw new Error(`${path} does not contain ${JSON.stringify(find.slice(0, 80))}.`)
  if (another) throw new Error(`${path} contains ${JSON.stringify(find.slice(0, 80))} more than once. Give more of it.`)
  const [lineEnd] = text.slice(match.index).match(/\r?\n/) ?? text.match(/\r?\n/) ?? ["\n"]
  return (
    text.slice(0, match.index) + replace.replace(/\r?\n/g, lineEnd) + text.slice(match.index + String(match[1]).length)
  )
}

function plan({ path, edits, create }: FilePatch, workspace: Workspace, seen: Record<string, string>): Change {
  const file = workspace.locate(path)
  if (create !== undefined && !edits) {
    if (fs.existsSync(file)) throw new Error(`${path} exists. Read it, and send edits.`)
    return { file, before: undefined, after: create }
  }
  if (create !== undefined || !edits) throw new Error(`Give ${path} either edits or create.`)
  const before = readText(file)
  if (!seen[file]) throw new Error(`Read ${path} before you edit it.`)
  if (seen[file] !== digest(before)) throw new Error(`${path} has changed since you read it. Read it again.`)
  fs.accessSync(file, fs.constants.W_OK)
  return { file, before, after: edits.reduce((text, { find, replace }) => edit(text, find, replace, path), before) }
}

/** A reader sees the old file or the new one, never a part. */
function replaceFile(file: string, text: string): void {
  const old = fs.statSync(file, { throwIfNoEntry: false })
  const draft = join(dirname(file), `.eugene-${randomUUID()}`)
  try {
    fs.writeFileSync(draft, text, { flag: "wx", flush: true, mode: old?.mode })
    if (old) fs.chownSync(draft, old.uid, old.gid)
    if (old) fs.chmodSync(draft, old.mode)
    fs.renameSync(draft, file)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

/** Changes every file or none. It is synchronous, so that nothing in this process comes between check and write. */
export function applyPatch(files: readonly FilePatch[], workspace: Workspace, seen: Record<string, string>): void {
  const changes = files.map((patch) => plan(patch, workspace, seen))
  if (new Set(changes.map(({ file }) => file)).size < changes.length) throw new Error("Name each file only once.")
  const undo: Array<() => void> = []
  try {
    for (const { file, before, after } of changes) {
      const folder = fs.mkdirSync(dirname(file), { recursive: true })
      if (folder) undo.push(() => fs.rmSync(folder, { recursive: true }))
      replaceFile(file, after)
      undo.push(() => (before === undefined ? fs.rmSync(file) : replaceFile(file, before)))
    }
  } catch (error) {
    for (const step of undo.reverse()) step()
    throw error
  }
  for (const { file, after } of changes) seen[file] = digest(after)
}
