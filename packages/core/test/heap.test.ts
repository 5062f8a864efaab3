import { execFile } from "node:child_process"
import crypto from "node:crypto"
import { mkdtempSync, rmSync } from "node:fs"
import { syncBuiltinESMExports } from "node:module"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { memoryHeadroom } from "@warmline/store"
import { onSources } from "@warmline/test-support/processes"
import { expect, onTestFinished, test, vi } from "vitest"
import { createRegistry, memoryStore } from "warmline"

vi.setConfig({ testTimeout: 120_000 })

async function heapOf(workload, maxBytes) {
  const program = fileURLToPath(new URL("heap-workloads.ts", import.meta.url))
  const args = [...onSources, "--expose-gc", program, workload, String(maxBytes)]
  return Number((await promisify(execFile)(process.execPath, args)).stdout)
}

test.each([
  "small sessions",
  "many sections",
  "fixed sections",
  "two-byte text",
  "slices",
  "equal shared text",
  "turn ids",
  "two registries",
  "prepare",
])("the memory store keeps to maxBytes of real heap: %s", async (workload) => {
  const maxBytes = 12_000_000
  const heap = await heapOf(workload, maxBytes)
  expect(heap).toBeLessThan(maxBytes * (1 - memoryHeadroom))
  expect(heap).toBeGreaterThan(maxBytes / 5)
})

test("one session's records stay under 4 MB, with many tools and sections", async () => {
  const heap = await heapOf("one session's records", 512_000_000)
  expect(heap).toBeLessThan(4_000_000)
  expect(heap).toBeGreaterThan(1_000_000)
})

test("a registry's caches keep to cacheBytes of real heap", async () => {
  const folder = mkdtempSync(join(tmpdir(), "warmline-"))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const cacheBytes = 4_000_000
  const program = fileURLToPath(new URL("cache-workload.ts", import.meta.url))
  const args = [...onSources, "--expose-gc", program, join(folder, "sessions.db"), String(cacheBytes)]
  const heap = Number((await promisify(execFile)(process.execPath, args)).stdout)
  expect(heap).toBeLessThan(cacheBytes)
  expect(heap).toBeGreaterThan(cacheBytes / 5)
})

test("setting a registry up draws no random number and sets no timer", () => {
  const spies = [
    ...["randomUUID", "randomBytes"].map((name) => vi.spyOn(crypto, name)),
    ...["setTimeout", "setInterval", "setImmediate"].map((name) => vi.spyOn(globalThis, name)),
    vi.spyOn(Math, "random"),
  ]
  syncBuiltinESMExports()
  createRegistry({ name: "a", store: memoryStore() }).register({ name: "a", text: "a" })()
  const calls = spies.flatMap((spy) => spy.mock.calls)
  vi.restoreAllMocks()
  syncBuiltinESMExports()
  expect(calls).toEqual([])
})
