import { defineConfig } from "vitest/config"

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "{test,examples}/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
