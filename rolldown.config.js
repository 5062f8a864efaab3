// Plain JavaScript, because a git install builds the package with whatever Node the user has.
import { readdirSync, readFileSync } from "node:fs"
import { basename } from "node:path"
import { defineConfig } from "rolldown"
import { dts } from "rolldown-plugin-dts"

const subpaths = Object.fromEntries(
  readdirSync("packages/public/src").map((file) => [basename(file, ".ts"), `./packages/public/src/${file}`]),
)

const shared = {
  platform: "node",
  tsconfig: "tsconfig.json",
  // Workspace packages are bundled. Every other package is the user's to install.
  external: /^(?!@warmline\/|warmline(?:\/|$))(?![A-Za-z]:[\\/])[@\w]/,
  onLog: (level, log, report) => report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
}

/** Ships sdk-version.cjs as it is. Bundled, its `require` would be hidden from the user's own bundler. */
const sdkVersion = {
  name: "sdk-version",
  resolveId: { filter: { id: /\/sdk-version\.cjs$/ }, handler: () => ({ id: "#sdk-version", external: true }) },
  generateBundle() {
    const source = readFileSync("packages/adapters/src/anthropic/sdk-version.cjs")
    this.emitFile({ type: "asset", fileName: "sdk-version.cjs", source })
  },
}

export default defineConfig([
  {
    ...shared,
    input: { ...subpaths, cli: "./apps/cli/src/main.ts" },
    plugins: [sdkVersion],
    output: { dir: "dist", chunkFileNames: "chunks/[name].js", cleanDir: true },
  },
  {
    ...shared,
    input: subpaths,
    plugins: [dts({ dtsOnly: true })],
    output: { dir: "dist", chunkFileNames: "chunks/[name].js" },
  },
])
