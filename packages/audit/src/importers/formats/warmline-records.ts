import type { Importer } from "../importer.ts"

/** warmline's own audit records. */
export const warmlineRecords: Importer = {
  name: "warmline",
  recognises: (entry) => entry.format !== undefined && entry.kind !== undefined && entry.response === undefined,
  async createReader(sink) {
    // Effect's Schema takes longer to load than most other logs take to audit.
    const { decodeAuditRecord } = await import("../../records/record-schema.ts")
    return {
      read(entry, source) {
        const record = decodeAuditRecord(entry)
        sink.add(record.kind === "call" ? { ...record, source } : record)
      },
    }
  },
}
