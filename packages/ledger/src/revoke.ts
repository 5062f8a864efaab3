import type { ToldValue } from "./items.ts"
import { type Checkpoint, listNotes } from "./ledger.ts"
import type { RewriteCause } from "./rewrite-cause.ts"

// Which text must not be sent again, whatever it costs to take it out.

/** A section's value in this turn. */
export interface CurrentValue extends ToldValue {
  readonly inputs: string
  /** Its compute failed and it was left out. It may well be back on the next turn. */
  readonly failed?: boolean | undefined
}

/** What is true now. */
export interface Present {
  /** By section name. */
  readonly values: ReadonlyMap<string, CurrentValue>
  readonly clears: number
  /** The store could not be read, so the session may have been erased without this worker knowing. */
  readonly outage: boolean
  /** By section name, the inputs of values that format 1 told, where the migration could tell them. */
  readonly format1Inputs: Readonly<Record<string, string>> | undefined
}

export interface Revoked {
  readonly section: string
  readonly cause: RewriteCause
}

function isForOtherInputs(told: ToldValue, current: CurrentValue, { format1Inputs }: Present): boolean {
  const inputs = told.inputs ?? (told.section.uses ? format1Inputs?.[told.section.name] : "")
  return inputs !== current.inputs && current.section.onChange !== "append"
}

/** An erase is about private text. A volatile section that depends on nobody, such as a clock, has none. */
function mayBeErased({ section }: ToldValue, current: CurrentValue): boolean {
  const personal = section.uses !== undefined && current.section.onChange !== "append"
  return section.tier === "session" && (section.reason === undefined || personal || current.text === null)
}

function causeFor(told: ToldValue, present: Present, cleared: boolean): RewriteCause | undefined {
  if (told.text === null) return undefined
  const current = present.values.get(told.section.name)
  if (!current || current.section.withdrawn) return "removed"
  const { section, text, failed } = current
  if (text !== null && section.placement !== told.section.placement) return "placement"
  if (told.digest === current.digest) return undefined
  if (isForOtherInputs(told, current, present)) return "inputs"
  if (cleared) return "clear"
  if (text === null && section.reason === undefined && !failed) return "removed"
  if (section.onChange === "rewrite" || told.section.onChange === "rewrite") return "on-change"
  return present.outage && mayBeErased(told, current) ? "outage" : undefined
}

/** Those of the values that must go. `checkpoint` is the latest request that sent them. */
export function revokedAmong(told: readonly ToldValue[], { item }: Checkpoint, present: Present): Revoked[] {
  const cleared = (item.clears ?? 0) !== present.clears
  const revoked: Revoked[] = []
  for (const value of told) {
    const cause = causeFor(value, present, cleared)
    if (cause) revoked.push({ section: value.section.name, cause })
  }
  return revoked
}

/** Whether anything that a checkpoint's request told must go for this cause. */
export function holdsRevoked(checkpoint: Checkpoint, present: Present, cause?: RewriteCause): boolean {
  const told = checkpoint.baseline.values.concat(
    [...listNotes(checkpoint.notes).map(({ note }) => note), ...(checkpoint.item.passing ?? [])].flatMap(
      ({ values }) => values,
    ),
  )
  return revokedAmong(told, checkpoint, present).some((revoked) => cause === undefined || revoked.cause === cause)
}
