import type { AuditRecord, Verdict } from "@warmline/audit"

/** The calls of one conversation that have usage, in columns. */
export interface CallColumns {
  readonly call: number[]
  readonly time: Array<number | null>
  /** An index into the page's `models`. */
  readonly model: number[]
  readonly read: number[]
  readonly written: number[]
  readonly uncached: number[]
}

/** The breaks of one call. */
export interface BreakMark {
  readonly call: number
  readonly expected: boolean
  readonly lostTokens: number
  readonly text: string
}

/** What the page's script is given. */
export interface ChartData {
  /** The first is shown when the page opens. */
  readonly conversations: ReadonlyArray<CallColumns & { readonly name: string }>
  readonly models: readonly string[]
  readonly marks: readonly BreakMark[]
}

/** Collects the input tokens of each call for the page's chart. */
export class Timeline {
  readonly conversations = new Map<string, CallColumns>()
  readonly models: string[] = []

  add(record: AuditRecord, { call, conversation }: Verdict): void {
    if (record.kind !== "call") return
    const columns = this.conversations.get(conversation) ?? {
      call: [],
      time: [],
      model: [],
      read: [],
      written: [],
      uncached: [],
    }
    this.conversations.set(conversation, columns)
    if (!this.models.includes(record.model)) this.models.push(record.model)
    columns.call.push(call)
    columns.time.push(record.time ?? null)
    columns.model.push(this.models.indexOf(record.model))
    const passes = [record.usage, ...(record.extra ?? [])]
    for (const kind of ["read", "written", "uncached"] as const)
      columns[kind].push(passes.reduce((sum, usage) => sum + usage[kind], 0))
  }
}
