import { spawn } from "node:child_process"
import { once } from "node:events"
import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { setTimeout as sleep } from "node:timers/promises"
import { pathToFileURL } from "node:url"
import { onSources } from "@warmline/test-support/processes"
import { scratchFile } from "@warmline/test-support/scratch"
import { expect, onTestFinished, test } from "vitest"
import { sqliteStore } from "../src/sqlite/store.ts"
import { agent, cold, space } from "./samples.ts"

const healthy = { policy: "policy 1", memory: "memory 1", degraded: false }
const mode = (path) => statSync(path).mode & 0o777

function direct(path) {
  const db = new DatabaseSync(path)
  onTestFinished(() => db.close())
  return db
}

test("refuses a path that names no file", () => {
  for (const wrong of ["", " ", ":memory:", undefined]) expect(() => sqliteStore(wrong)).toThrow(/path of a file/)
})

test("creates its file and folders on first use, for the owner alone", async () => {
  const path = join(dirname(scratchFile()), "new", "a b?.db")
  const { turn } = agent(sqliteStore(pathToFileURL(path)))
  expect(existsSync(path)).toBe(false)
  await turn()
  expect([path, `${path}-wal`, `${path}-shm`, dirname(path)].map(mode)).toEqual([0o600, 0o600, 0o600, 0o700])
})

test("takes away others' access to a file that was there already", async () => {
  const path = scratchFile()
  writeFileSync(path, "")
  chmodSync(path, 0o666)
  expect(await agent(sqliteStore(path)).turn()).toEqual(healthy)
  expect([path, `${path}-wal`, `${path}-shm`].map(mode)).toEqual([0o600, 0o600, 0o600])
})

test.each([
  ["another program's database", (path) => direct(path).exec("CREATE TABLE sessions (x)"), /not a warmline store/],
  ["a text file", (path) => writeFileSync(path, "notes ".repeat(100)), /not a database.*delete the file/],
])("leaves %s untouched, and says so", async (_, make, message) => {
  const path = scratchFile()
  make(path)
  const before = [readFileSync(path), mode(path)]
  const { turn, errors } = agent(sqliteStore(path))
  expect(await turn()).toEqual({ ...healthy, degraded: true })
  expect(errors[0].message).toMatch(message)
  expect([readFileSync(path), mode(path)]).toEqual(before)
})

test("waits for another writer without blocking, and gives up without writing later", async () => {
  const path = scratchFile()
  const { registry, turn } = agent(sqliteStore(path))
  await turn()
  const other = direct(path)
  other.exec("BEGIN IMMEDIATE")
  expect(await turn()).toEqual(healthy)
  await expect(registry.session("chat").end()).rejects.toMatchObject({ reason: "unavailable" })
  const waiting = turn("another")
  await sleep(20)
  other.exec("COMMIT")
  expect(await waiting).toEqual(healthy)
  expect(await agent(sqliteStore(path), 2).turn()).toEqual(healthy)
})

test("keeps an active session and its texts, and deletes what has expired", async () => {
  const path = scratchFile()
  let time = 0
  const options = { now: () => time }
  const { turn } = agent(sqliteStore(path), 1, options)
  await Promise.all([turn("active"), turn("idle")])
  for (let step = 0; step < 6; step++) {
    time += space.sessionTtl * 0.9
    expect(await (step % 2 ? agent(sqliteStore(path), 2, options).turn("active") : turn("active"))).toEqual(healthy)
  }
  const db = direct(path)
  expect(db.prepare("SELECT key FROM sessions").all()).toEqual([{ key: "active/" }])
  expect(db.prepare("SELECT count(*) AS n FROM private_texts").get().n).toBe(1)
})

test("erases a session that has expired but is still in the file", async () => {
  const path = scratchFile()
  let time = 0
  const { registry, turn } = agent(sqliteStore(path), 1, { now: () => time })
  await turn()
  time += 2 * space.sessionTtl
  expect(await registry.erase("chat")).toBe(0)
  for (const file of [path, `${path}-wal`]) expect(readFileSync(file, "latin1")).not.toContain("memory 1")
})

test("notices that its file was deleted or replaced, and follows the path", async () => {
  const path = scratchFile()
  const { turn } = agent(sqliteStore(path))
  await turn()
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix)
  await agent(sqliteStore(path), 2).turn()
  expect(await turn()).toEqual({ policy: "policy 2", memory: "memory 2", degraded: false })
})

test("keeps every acknowledged write, and no half of one, when writers are killed", async () => {
  const path = scratchFile()
  const program = `
    import { writeSync } from "node:fs"
    import { createRegistry } from "warmline"
    import { sqliteStore } from "warmline/sqlite"
    const [path, id] = process.argv.slice(1)
    const registry = createRegistry({ name: "agent", store: sqliteStore(path) })
    let count = 0
    for (const name of ["a", "b"]) registry.register({ name, compute: () => count + name.repeat(50_000) })
    for (;; count++) {
      await registry.session(id).clear()
      if (!(await registry.session(id).resolve()).degraded) writeSync(1, count + "\\n")
    }`
  const killAfter = async (id, writes) => {
    const child = spawn(process.execPath, [...onSources, "--input-type=module", "-e", program, path, id], {
      cwd: import.meta.dirname,
    })
    let output = ""
    child.stdout.on("data", (chunk) => {
      output += chunk
      if (output.split("\n").length > writes) child.kill("SIGKILL")
    })
    await once(child, "close")
    return Number(output.trim().split("\n").at(-1))
  }
  const acknowledged = await Promise.all([5, 20, 35, 50].map((writes, id) => killAfter(String(id), writes)))
  const store = sqliteStore(path)
  onTestFinished(() => store.close())
  for (const [id, count] of acknowledged.entries()) {
    const { state, corrupt } = await store.open(space, `${id}/`, cold)
    const [a, b] = state.memo.entries.map(({ text }) => Number.parseInt(text, 10))
    expect([corrupt, a === b, a >= count, count > 0]).toEqual([undefined, true, true, true])
  }
  expect(direct(path).prepare("PRAGMA integrity_check").get().integrity_check).toBe("ok")
})
