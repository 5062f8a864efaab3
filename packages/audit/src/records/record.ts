// The types of stored records. `record-schema.ts` defines them and says what each field means.
import type { Outcome } from "@warmline/request"
import type * as Stored from "./record-schema.ts"

export type LineHashes = typeof Stored.LineHashes.Type
export type ToolRecord = typeof Stored.Tool.Type
export type BlockRecord = typeof Stored.Block.Type
/** What a tool and a system block have in common. */
export type PartRecord = Pick<BlockRecord, "hash" | "chars" | "likeness">
export type MessageRecord = typeof Stored.Message.Type
export type RequestRecord = typeof Stored.Request.Type

/** One call to a provider, as plain JSON: names, hashes and sizes, and never text. */
export type CallRecord = typeof Stored.Call.Type

/** A call whose response is still to come. */
export type CallDraft = Omit<CallRecord, keyof Outcome>

export type AuditRecord = typeof Stored.AuditRecordSchema.Type
