import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"

const packages = fileURLToPath(new URL("packages", import.meta.url))

export default defineConfig({
  resolve: {
    // Tests run on the sources. The paths in tsconfig.json do not reach them, since it leaves tests out.
    alias: [
      { find: /^warmline$/, replacement: `${packages}/public/src/index.ts` },
      { find: /^warmline\/([\w-]+)$/, replacement: `${packages}/public/src/$1.ts` },
      { find: /^@warmline\/test-support\/(.+)$/, replacement: `${packages}/test-support/src/$1.ts` },
      { find: /^@warmline\/([\w-]+)(\/.+)?$/, replacement: `${packages}/$1/src$2/index.ts` },
    ],
  },
  test: {
    // From the root this finds every test, and from a package's folder its own.
    include: ["{packages,apps}/*/test/**/*.test.ts", "{test,examples}/**/*.test.ts"],
    // Under turbo each package leaves a report, which scripts/test.js adds up.
    ...(process.env.TURBO_HASH && { reporters: ["default", "json"], outputFile: "test-report.json" }),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
