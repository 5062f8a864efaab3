import { LogAudit } from "../src/importers/log-audit.ts"

/** Audits files given as lists of entries or raw lines, by name. */
export async function auditFiles(files, options = {}) {
  const problems = []
  const audit = new LogAudit({ ...options, onProblem: (problem) => problems.push(problem) })
  const known = []
  for (const [name, lines] of Object.entries(files)) {
    const text = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n")
    known.push(await audit.read(name, text.match(/[\s\S]{1,997}/g) ?? []))
  }
  return { report: audit.report(), problems, known }
}

export function usage(written, read, output = 10) {
  return { input_tokens: 3, cache_creation_input_tokens: written, cache_read_input_tokens: read, output_tokens: output }
}

/** A line of a transcript that holds a reply, `second` seconds into the session. */
export function replyLine(id, second, counts, fields = {}) {
  const timestamp = new Date(Date.UTC(2027, 0, 4) + second * 1000).toISOString()
  const message = { id, role: "assistant", model: "claude-opus-4-8", content: [], usage: counts }
  return { type: "assistant", sessionId: "s", timestamp, message, ...fields }
}

/** A logged request with `turns` user messages. */
export function requestLine(turns, system, counts) {
  const messages = Array.from({ length: turns * 2 - 1 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Private message ${index}`,
  }))
  const tools = [{ name: "find", description: "Private description", input_schema: { type: "object" } }]
  const request = { model: "claude-opus-4-8", cache_control: { type: "ephemeral" }, tools, system, messages }
  return { request, response: { id: `msg_${turns}`, content: [], usage: counts } }
}
