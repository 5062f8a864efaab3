import { spawnSync } from "node:child_process"
import { cpus } from "node:os"
import { fileURLToPath } from "node:url"

const all = ["memory", "stores", "adapters", "sections", "startup", "audit", "apps", "bill"]
const known = [...all, "audit-store", "llama", "soak"]
const asked = process.argv.slice(2)
const unknown = asked.find((name) => !known.includes(name))
if (unknown) {
  console.error(`There is no benchmark named ${JSON.stringify(unknown)}. Choose from: ${known.join(", ")}.`)
  process.exit(2)
}

console.log(`Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}`)
// Each has a process of its own, so that one's heap and compiled code do not weigh on the next.
for (const name of asked.length > 0 ? asked : all) {
  const script = fileURLToPath(new URL(`${name}.ts`, import.meta.url))
  if (spawnSync(process.execPath, [script], { stdio: "inherit" }).status !== 0) process.exitCode = 1
}
