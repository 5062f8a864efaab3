// Runs each package's tests through turbo and adds up their results. With arguments, it builds and passes them to vitest.
import { spawnSync } from "node:child_process"
import { globSync, readFileSync, rmSync } from "node:fs"

// On Windows, npm's programs are batch files, which only a shell can start.
const run = (program, ...args) =>
  spawnSync(program, args, { stdio: "inherit", shell: process.platform === "win32" }).status ?? 1

const args = process.argv.slice(2)
if (args.length > 0) process.exit(run("turbo", "run", "prepare") || run("vitest", "run", ...args))

const reports = () => globSync(["test-report.json", "{packages,apps}/*/test-report.json"])
for (const report of reports()) rmSync(report)
const status = run("turbo", "run", "test", "test:root", "--continue=dependencies-successful")

const totals = { passed: 0, failed: 0, skipped: 0 }
for (const file of reports().flatMap((report) => JSON.parse(readFileSync(report, "utf8")).testResults)) {
  const outcomes = file.assertionResults.map((test) => (test.status in totals ? test.status : "skipped"))
  // A file can fail with no failed test, as when it does not load.
  if (file.status === "failed" && !outcomes.includes("failed")) outcomes.push("failed")
  for (const outcome of outcomes) totals[outcome]++
}
// So can a run, as when the build fails.
if (status !== 0) totals.failed ||= 1
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`)
process.exit(status)
