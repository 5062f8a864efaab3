import type { AuditRecord } from "@warmline/audit"
import { textWeight } from "@warmline/ledger"
import { maxRecords } from "../store.ts"

/** A record as JSON. A request's tools and system blocks are apart, so that calls in a row can share one copy. */
interface JsonRecord {
  readonly json: string
  readonly head: string | undefined
}

function split(record: AuditRecord): JsonRecord {
  if (record.kind !== "call" || !record.request) return { json: JSON.stringify(record), head: undefined }
  const { tools, system, ...request } = record.request
  return { json: JSON.stringify({ ...record, request }), head: JSON.stringify({ tools, system }) }
}

function join({ json, head }: JsonRecord): AuditRecord {
  const record = JSON.parse(json)
  return head === undefined ? record : { ...record, request: { ...JSON.parse(head), ...record.request } }
}

/** The weight of a record, less what its neighbour holds too. */
function weigh({ json, head }: JsonRecord, neighbour: JsonRecord | undefined): number {
  return 120 + textWeight(json) + (head === neighbour?.head ? 0 : textWeight(head))
}

/** One session's latest audit records in the memory store. They are kept as JSON, whose size is known. */
export class RecordList {
  bytes = 0
  readonly #records: JsonRecord[] = []

  /** Drops the oldest records past `maxRecords` or `maxBytes`. */
  add(record: AuditRecord, maxBytes: number): void {
    const records = this.#records
    const last = records.at(-1)
    const { json, head } = split(record)
    const kept = { json, head: head === last?.head ? last?.head : head }
    records.push(kept)
    this.bytes += weigh(kept, last)
    while (records.length > maxRecords || this.bytes > maxBytes)
      this.bytes -= weigh(records.shift() as JsonRecord, records[0])
  }

  list(): AuditRecord[] {
    return this.#records.map(join)
  }
}
