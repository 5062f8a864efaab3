import { spawnSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { expect, test } from "vitest"

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url))

test("the programs in types/ compile, and the lines marked as mistakes do not", () => {
  const { status, stdout } = spawnSync(path("../../../node_modules/.bin/tsc"), ["-p", path("types")], {
    encoding: "utf8",
  })
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" })
})
