export { auditRecords } from "./analysis/audit-records.ts"
export { Auditor, type Verdict } from "./analysis/auditor.ts"
export { compareRequests, type DigestedRequest, digestBody } from "./analysis/compare-requests.ts"
export type { Advice, Break, Cause, Report, ReportSource, SectionReport, Totals } from "./analysis/findings.ts"
export { auditStoredSessions } from "./analysis/stored-sessions.ts"
export { type Exchange, ExchangeReader, parsedRequestOf, requestOf } from "./importers/exchange.ts"
export { acceptedLogs } from "./importers/importers.ts"
export { LogAudit, type LogSource } from "./importers/log-audit.ts"
export { LogReader, LogTooLargeError } from "./importers/log-reader.ts"
export { parseTime } from "./importers/time.ts"
export { createCallDescriber } from "./records/call-describer.ts"
export { describeCall, finishCall } from "./records/describe-call.ts"
export type { AuditRecord, CallDraft, CallRecord } from "./records/record.ts"
export { AuditRecordSchema } from "./records/record-schema.ts"
export type { Reset, SectionState } from "./records/sent-request.ts"
export { type TurnRecord, unfold } from "./records/turn-record.ts"
export { count, hitRate, moment, percent, pricedUsd, usd } from "./report/figures.ts"
export {
  adviceSaving,
  adviceSubject,
  coverage,
  missingPrices,
  nothingFound,
  remarks,
  wasteKinds,
} from "./report/sentences.ts"
export {
  type BreakList,
  type BreakRow,
  breakLists,
  type ShownReport,
  type Table,
  tablesOf,
  worstFirst,
} from "./report/tables.ts"
export { printable, table } from "./report/terminal.ts"
export { differenceText, formatReport } from "./report/text.ts"
