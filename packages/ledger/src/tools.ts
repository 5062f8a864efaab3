import { isTooMuchDead } from "./dead-text.ts"
import type { Note, StoredTool, StoredToolChange, ToolListItem } from "./items.ts"
import { listNotes, type NoteChain } from "./ledger.ts"
import type { Position } from "./locate.ts"
import type { AppTools, PlannerInput, ToolChanges } from "./planner-input.ts"

// Tools stand at the very start of a prompt, so a new list costs the whole cache and all bound thinking. Where the route
// allows it, a conversation keeps its first list, and each change is a note in its chain like any other.

/** What takes the model from a conversation's first list and its notes to the app's tools. */
export interface ToolUpdate {
  readonly change: StoredToolChange | undefined
  /** `tool_choice` has to name the app's tools, since others are declared too. */
  readonly isRestricted: boolean
}

const noUpdate: ToolUpdate = { change: undefined, isRestricted: false }

const charsOf = (tools: readonly StoredTool[]): number => tools.reduce((sum, { json }) => sum + json.length, 0)

export function holdsToolChanges(notes: NoteChain | undefined): boolean {
  return listNotes(notes).some(({ note }) => note.tools)
}

/** The conversation's first list, if this request may go on with it and would gain by that. */
export function listToKeep(
  input: PlannerInput,
  { source, isRepeat }: Position,
  isLive: boolean,
): ToolListItem | undefined {
  const { tools, history, present, reasoningIsFragile } = input
  const list = source?.tools
  if (!list || !tools.changes || tools.changes.needsOwnList || list.spelling !== tools.changes.spelling)
    return undefined
  if (isRepeat) return list
  // Other betas mean another model, which may not take the changes that were sent.
  if (list.betas.join() !== tools.changes.betas.join() || (source.item.clears ?? 0) !== present.clears) return undefined
  return isLive || (reasoningIsFragile && history.some(({ thinking }) => thinking)) ? list : undefined
}

/** The tools that a list and its notes declare, the names of those on offer, and the size of all that. */
function toolsAfter(list: ToolListItem, notes: NoteChain | undefined) {
  const declared = new Map(list.tools.map((tool) => [tool.name, tool]))
  const offered = new Set(declared.keys())
  let chars = charsOf(list.tools)
  for (const { note } of listNotes(notes)) {
    if (!note.tools) continue
    const { define, restore, remove } = note.tools
    for (const tool of define) declared.set(tool.name, tool)
    for (const name of [...define.map((tool) => tool.name), ...restore]) offered.add(name)
    for (const name of remove) offered.delete(name)
    chars += charsOf(define) + note.text.length
  }
  return { declared, offered, chars }
}

/** How much more a list and its notes hold than the app's tools do. */
export function surplusToolChars(
  { changes }: AppTools,
  list: ToolListItem | undefined,
  notes: NoteChain | undefined,
): number {
  return list && changes ? toolsAfter(list, notes).chars - charsOf(changes.list.tools) : 0
}

/** Undefined if the request cannot offer exactly the app's tools while it keeps `list`, or would carry too much. */
export function toolUpdate(
  input: PlannerInput,
  { start, isRepeat, holdsLoopReasoning }: Position,
  list: ToolListItem,
  notes: NoteChain | undefined,
): ToolUpdate | undefined {
  const { tools } = input
  const { list: wanted, withdraws, defines, forced, deferredNames, canWait } = tools.changes as ToolChanges
  const { declared, offered, chars } = toolsAfter(list, notes)
  const names = new Set(wanted.tools.map(({ name }) => name))
  const define = wanted.tools.filter(({ name, digest }) => declared.get(name)?.digest !== digest)
  const restore = wanted.tools.filter((tool) => !offered.has(tool.name) && !define.includes(tool))
  const remove = [...declared.values()].filter(({ name }) => offered.has(name) && !names.has(name))

  const replaced = define.flatMap(({ name }) => declared.get(name) ?? [])
  const isPossible =
    ![...define, ...replaced, ...remove].some(({ isFixed }) => isFixed) &&
    (remove.length === 0 || withdraws !== undefined) &&
    (define.length === 0 || defines === "any" || (defines === "new" && replaced.length === 0)) &&
    !deferredNames.some((name) => declared.has(name)) &&
    (!forced || !names.has(forced) || list.tools.some(({ name }) => name === forced))
  const dead = chars + charsOf(define) - charsOf(wanted.tools)
  const isTooMuch = isTooMuchDead(dead, input, start) && !holdsLoopReasoning && !isRepeat
  if (!isPossible || isTooMuch) return undefined
  if (canWait) return noUpdate

  const isRestricted = withdraws === "choice" && remove.length > 0
  const change = {
    leadsTo: tools.digest,
    define,
    restore: restore.map(({ name }) => name),
    remove: isRestricted ? [] : remove.map(({ name }) => name),
  }
  return { change: blocksIn(change) > 0 ? change : undefined, isRestricted }
}

/** The most lookback positions that a change takes. */
export function blocksIn({ define, restore, remove }: StoredToolChange): number {
  return define.length + restore.length + remove.length
}

/** Its text is never sent. It is what `told` shows. */
export function toolNote(tools: StoredToolChange, place: Pick<Note, "at" | "number" | "entry">): Note {
  const lists = { added: [...tools.restore, ...tools.define.map(({ name }) => name)], removed: tools.remove }
  const lines = Object.entries(lists).flatMap(([how, names]) => (names[0] ? [`Tools ${how}: ${names.join(", ")}`] : []))
  return { ...place, role: "system", text: lines.join("\n"), values: [], tools }
}
