import { execSync } from "node:child_process"
import { existsSync } from "node:fs"

const folder = new URL("../peers/", import.meta.url)

/** Imports a library that warmline is measured against, installing them all on first use. */
// biome-ignore lint/suspicious/noExplicitAny: the peers' types are not installed when the source is checked
export async function peer(name: string): Promise<any> {
  if (!existsSync(new URL("node_modules", folder))) {
    execSync("npm install --no-audit --no-fund", { cwd: folder, stdio: ["ignore", 2, 2] })
  }
  const { load } = await import(new URL("load.mjs", folder).href)
  return load(name)
}
