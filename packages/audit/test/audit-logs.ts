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

/** Audits log entries as the command does. */
export async function auditLog(entries, options = {}) {
  const fail = ({ line, message }) => {
    throw new Error(`line ${line}: ${message}`)
  }
  const audit = new LogAudit({ onProblem: fail, ...options })
  await audit.read(
    "log",
    entries.map((entry) => `${JSON.stringify(entry)}\n`),
  )
  return audit.report()
}
