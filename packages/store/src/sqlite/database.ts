import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite"
import { setTimeout as sleep } from "node:timers/promises"
import { StoreError } from "@warmline/errors"
import { format, newerFormat } from "../encoded/backend.ts"
import { defaultTimeout } from "../store.ts"
import { tables } from "./tables.ts"

/** "wrml", in the file's header. */
const applicationId = 0x77726d6c
const sqlite = { busy: 5, corrupt: 11, notADatabase: 26 }

/**
 * `read` may still write, at the price of a retry. `durable` waits for the disk, so that a power cut cannot undo it.
 * Any mode survives the death of the process.
 */
export type Mode = "read" | "write" | "durable"

/** One SQLite file, opened on first use. Waiting for another process does not block this one. */
export class Database {
  readonly #path: string
  readonly #create: boolean
  readonly #statements = new Map<string, StatementSync>()
  #connection: DatabaseSync | undefined
  #inode: number | undefined

  constructor(path: string, create: boolean) {
    this.#path = path
    this.#create = create
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0])
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[]
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes)
  }

  /** Runs `work` atomically. It may be run more than once. */
  transaction<Result>(mode: Mode, work: () => Result, timeout?: number): Promise<Result> {
    return this.attempt((again) => {
      const connection = this.#open()
      if (mode === "durable") connection.exec("PRAGMA synchronous = FULL")
      try {
        this.run(mode === "read" && !again ? "BEGIN" : "BEGIN IMMEDIATE")
        // Another process may have upgraded the file since it was opened here.
        const found = this.#refuseNewer()
        if (found < format && mode !== "read") connection.exec(`${tables} PRAGMA user_version = ${format}`)
        const result = work()
        this.run("COMMIT")
        return result
      } finally {
        if (connection.isTransaction) this.run("ROLLBACK")
        if (mode === "durable") connection.exec("PRAGMA synchronous = NORMAL")
      }
    }, timeout)
  }

  /** Retries `work` while the file is busy. It stops before a registry with this `timeout` gives up on the call. */
  async attempt<Result>(work: (again: boolean) => Result, timeout: number = defaultTimeout): Promise<Result> {
    let waited = 0
    let last = performance.now()
    for (let again = false; ; again = true) {
      try {
        // A connection to a file that was deleted would go on working, and never see another process's clear.
        if (this.#connection && this.#inodeNow() !== this.#inode) this.close()
        return work(again)
      } catch (error) {
        if (codeOf(error) !== sqlite.busy) throw this.#explain(error)
        await sleep(1 + Math.random() * 4)
        const now = performance.now()
        // As for the registry, a stall of this process counts for a tenth at most.
        waited += Math.min(now - last, timeout / 10)
        last = now
        if (waited > timeout * 0.9) throw this.#explain(error)
      }
    }
  }

  /** Empties the write-ahead log, which still holds the pages of deleted rows. */
  truncateLog(timeout = 0): Promise<void> {
    return this.attempt(
      () => {
        if (this.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy) {
          throw Object.assign(new Error("another process keeps deleted text in its log"), { errcode: sqlite.busy })
        }
      },
      Math.max(timeout, 5500),
    )
  }

  close(): void {
    this.#statements.clear()
    this.#connection?.close()
    this.#connection = undefined
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql)
    if (!statement) {
      statement = this.#open().prepare(sql)
      this.#statements.set(sql, statement)
    }
    return statement
  }

  #open(): DatabaseSync {
    if (this.#connection) return this.#connection
    if (!existsSync(this.#path)) this.#createFile()
    // Loaded here, since Node 22 prints a warning on import.
    const { DatabaseSync } = process.getBuiltinModule("node:sqlite")
    const connection = new DatabaseSync(this.#path, { timeout: 5 })
    this.#connection = connection
    this.#inode = this.#inodeNow()
    try {
      const empty = this.#isEmpty()
      this.#refuseNewer()
      // SQLite gives the side files that it creates the permissions of the main one.
      for (const file of ["", "-wal", "-shm"].map((suffix) => this.#path + suffix)) {
        if (this.#create && existsSync(file)) chmodSync(file, 0o600)
      }
      connection.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
      if (empty) {
        const header = `PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${format}`
        connection.exec(`BEGIN IMMEDIATE; ${tables} ${header}; COMMIT`)
      }
      return connection
    } catch (error) {
      this.close()
      throw error
    }
  }

  #inodeNow(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino
  }

  #createFile(): void {
    if (!this.#create) throw new Error("there is no such file")
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 })
    writeFileSync(this.#path, "", { flag: "a", mode: 0o600 })
  }

  /** Refuses a database that belongs to something else. */
  #isEmpty(): boolean {
    const sql = "SELECT application_id AS id, (SELECT count(*) FROM sqlite_schema) AS size FROM pragma_application_id"
    const found = this.get<{ id: number; size: number }>(sql)
    if (found?.id === applicationId) return false
    if (found?.id === 0 && found.size === 0 && this.#create) return true
    throw new Error("it is not a warmline store. Choose another path")
  }

  /** Gives the file's format. */
  #refuseNewer(): number {
    const found = this.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0
    if (found > format) throw newerFormat(this.#path, found)
    return found
  }

  #explain(cause: unknown): StoreError {
    if (cause instanceof StoreError) return cause
    const corrupt = codeOf(cause) === sqlite.corrupt || codeOf(cause) === sqlite.notADatabase
    const advice = corrupt ? " Choose another path, or delete the file to start again." : ""
    const message = `The SQLite store ${this.#path} cannot be used: ${(cause as Error).message}.${advice}`
    return new StoreError({ reason: corrupt ? "corrupt" : "unavailable", message, cause })
  }
}

/** SQLite's primary result code. */
function codeOf(error: unknown): number {
  return ((error as { errcode?: number }).errcode ?? 0) & 0xff
}
