import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import { dirname, join } from "node:path"
import { edit } from "./edit.ts"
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
