import type { AuditRecord } from "@warmline/audit"
import { textWeight } from "@warmline/ledger"
import { maxRecords } from "../store.ts"

/** A record as JSON. A request's tools and system blocks are apart, so that calls in a row can share one copy. */
interface Kept {
  readonly json: string
  readonly frame: string | undefined
}

function split(record: AuditRecord): Kept {
  if (record.kind !== "call" || !record.request) return { json: JSON.stringify(record), frame: undefined }
  const { tools, system, ...request } = record.request
  return { json: JSON.stringify({ ...record, request }), frame: JSON.stringify({ tools, system }) }
}

function join({ json, frame }: Kept): AuditRecord {
  const record = JSON.parse(json)
  return frame === undefined ? record : { ...record, request: { ...JSON.parse(frame), ...record.request } }
}

/** The weight of a record, less what its neighbour holds too. */
function weigh({ json, frame }: Kept, neighbour: Kept | undefined): number {
  return 120 + textWeight(json) + (frame === neighbour?.frame ? 0 : textWeight(frame))
}

/** One session's latest audit records in the memory store. They are kept as JSON, whose size is known. */
export class RecordList {
  bytes = 0
  readonly #records: Kept[] = []

  /** Drops the oldest records past `maxRecords` or `maxBytes`. */
  add(record: AuditRecord, maxBytes: number): void {
    const records = this.#records
    const last = records.at(-1)
    const { json, frame } = split(record)
    const kept = { json, frame: frame === last?.frame ? last?.frame : frame }
    records.push(kept)
    this.bytes += weigh(kept, last)
    while (records.length > maxRecords || this.bytes > maxBytes)
      this.bytes -= weigh(records.shift() as Kept, records[0])
  }

  list(): AuditRecord[] {
    return this.#records.map(join)
  }
}
