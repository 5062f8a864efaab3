import { resolve } from "node:path"
import { placeOf } from "./place.ts"
import { type Overrides, overridesReader, type ReadyMade } from "./ready-made.ts"
import { maskRepeated } from "./secrets.ts"
import { oneLine } from "./text.ts"

const overridesOf = overridesReader("environment")

/** An `<env>` block. It has no host name, kernel version or variable: those differ between workers, or are private. */
export function environment(options: Overrides = {}): ReadyMade<"cwd"> {
  return {
    name: "environment",
    uses: ["cwd"],
    cacheBreak: "a directory can become a repository",
    onError: "omit",
    compute: ({ cwd }) => {
      if (cwd === null) return null
      const { inRepository } = placeOf(cwd)
      return [
        "<env>",
        `Working directory: ${oneLine(maskRepeated(resolve(String(cwd))), 4096)}`,
        `In a git repository: ${inRepository ? "yes" : "no"}`,
        `Platform: ${process.platform}`,
        "</env>",
      ].join("\n")
    },
    ...overridesOf(options),
  }
}
