import { claudeCode } from "./claude-code.ts"
import type { Importer } from "./importer.ts"
import { requestLog } from "./request-log.ts"
import { warmlineRecords } from "./warmline-records.ts"

/** Every log format. Where two would recognise an entry, the earlier in the list reads it. */
export const importers: readonly Importer[] = [warmlineRecords, requestLog, claudeCode]
