import { bedrockInvocations } from "./formats/bedrock.ts"
import { claudeCode } from "./formats/claude-code.ts"
import { claudeTrace } from "./formats/claude-trace.ts"
import { codex } from "./formats/codex.ts"
import { geminiCli } from "./formats/gemini-cli.ts"
import { har } from "./formats/har.ts"
import { langfuse } from "./formats/langfuse.ts"
import { openTelemetry } from "./formats/open-telemetry.ts"
import { opencode } from "./formats/opencode.ts"
import { pi } from "./formats/pi.ts"
import { requestLog } from "./formats/request-log.ts"
import { warmlineRecords } from "./formats/warmline-records.ts"
import type { Importer } from "./importer.ts"

/** Every log format. */
export const importers: readonly Importer[] = [
  claudeCode,
  codex,
  pi,
  opencode,
  geminiCli,
  claudeTrace,
  har,
  bedrockInvocations,
  openTelemetry,
  langfuse,
  requestLog,
  warmlineRecords,
]

export const acceptedLogs = `Accepted are these logs, as JSON or JSON Lines in UTF-8, gzipped or not: ${importers
  .map(({ name }) => name)
  .join(", ")}. A request log has lines of { request, response, time?, conversation? }.`
