import {
  type LogWrite,
  type MemoWrite,
  nonce,
  type OpenRequest,
  type SessionRow,
  type SessionVersion,
} from "../encoded/backend.ts"
import { maxRecords } from "../store.ts"
import type { Database } from "./database.ts"
import type { TransactionScope } from "./invalidations.ts"

// Each function runs inside its caller's transaction.

export interface Session extends SessionVersion {
  readonly id: number
  readonly ttl: number
  readonly expires: number
}

const sessionColumns = "id, life AS incarnationId, stamp AS etag, revision, ttl, expires"

export function textOf(blob: Uint8Array): string {
  return Buffer.from(blob).toString()
}

export function findSession(db: Database, at: TransactionScope, key: string): Session | undefined {
  const sql = `SELECT ${sessionColumns} FROM sessions WHERE space = ? AND key = ? AND expires > ?`
  return db.get(sql, at.namespace, key, at.now)
}

function createSession(db: Database, { namespace, now, ttl }: TransactionScope, key: string): Session {
  db.run("DELETE FROM sessions WHERE space = ? AND key = ?", namespace, key)
  const sql = `INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, 0, ?, ?, NULL) RETURNING ${sessionColumns}`
  return db.get(sql, namespace, key, nonce(), nonce(), ttl, now + ttl) as Session
}

/** The memo, and the private texts added after `revision`. */
export function readMemo(db: Database, { id }: Session, revision: number): Pick<SessionRow, "memo" | "texts"> {
  const [memo] = db.column<string | null>("SELECT memo FROM sessions WHERE id = ?", id)
  const texts = db.column<Uint8Array>("SELECT text FROM private_texts WHERE session = ? AND revision > ?", id, revision)
  return { memo: memo ?? undefined, texts: texts.map(textOf) }
}

type List = "log" | "records"

export function lastNumber(db: Database, list: List, { id }: Session): number {
  return db.column<number | null>(`SELECT max(number) FROM ${list} WHERE session = ?`, id)[0] ?? 0
}

export function readList(db: Database, list: List, { id }: Session, after = 0): string[] {
  return db.column(`SELECT value FROM ${list} WHERE session = ? AND number > ? ORDER BY number`, id, after)
}

export function addToList(db: Database, list: List, session: Session, values: readonly string[]): void {
  let number = lastNumber(db, list, session)
  for (const value of values) db.run(`INSERT INTO ${list} VALUES (?, ?, ?)`, session.id, ++number, value)
  if (list === "records")
    db.run("DELETE FROM records WHERE session = ? AND number <= ?", session.id, number - maxRecords)
}

/** A cursor is this and a count of items. Row 0 of a log that was replaced holds an id for that replacement. */
function logOrigin(db: Database, { id, incarnationId }: Session): string {
  return incarnationId + db.column<string>("SELECT value FROM log WHERE session = ? AND number = 0", id).join("")
}

/** How many items a cursor has passed, or undefined if it belongs to another log. */
function itemsBefore(db: Database, session: Session, cursor: string): number | undefined {
  const [origin, read] = cursor.split(":")
  return origin === logOrigin(db, session) && Number(read) <= lastNumber(db, "log", session) ? Number(read) : undefined
}

function readLog(db: Database, session: Session, cursor: string): SessionRow["log"] {
  const read = itemsBefore(db, session, cursor)
  const end = `${logOrigin(db, session)}:${lastNumber(db, "log", session)}`
  return { items: readList(db, "log", session, read), cursor: end, whole: read === undefined }
}

export function appendLog(db: Database, session: Session, { items, sharedTextRefs }: LogWrite): void {
  addToList(db, "log", session, items)
  for (const digest of sharedTextRefs) db.run("INSERT OR IGNORE INTO pins VALUES (?, ?)", session.id, digest)
}

export function replaceLog(
  db: Database,
  session: Session,
  cursor: string,
  { items, sharedTextRefs }: LogWrite,
): boolean {
  const read = itemsBefore(db, session, cursor)
  if (read === undefined) return false
  const later = readList(db, "log", session, read)
  db.run("DELETE FROM log WHERE session = ?", session.id)
  if (later.length === 0) db.run("DELETE FROM pins WHERE session = ?", session.id)
  db.run("INSERT INTO log VALUES (?, 0, ?)", session.id, nonce())
  appendLog(db, session, { items: [...items, ...later], sharedTextRefs })
  return true
}

export function openSession(
  db: Database,
  at: TransactionScope,
  key: string,
  { version, renew, cursor }: OpenRequest,
): SessionRow {
  const found = findSession(db, at, key)
  const session = found ?? createSession(db, at, key)
  const { id, incarnationId, etag, revision } = session
  const renews = renew && found !== undefined
  if (renews) db.run("UPDATE sessions SET ttl = ?, expires = ? WHERE id = ?", at.ttl, at.now + at.ttl, id)
  const changed =
    etag === version.etag
      ? undefined
      : readMemo(db, session, incarnationId === version.incarnationId ? version.revision : 0)
  return {
    incarnationId,
    etag,
    revision,
    memo: changed?.memo,
    texts: changed?.texts ?? [],
    sharedTextRefs: renews ? db.column("SELECT digest FROM pins WHERE session = ?", id) : [],
    log: cursor === undefined ? undefined : readLog(db, session, cursor),
  }
}

export function writeMemo(
  db: Database,
  { id, revision: base }: Session,
  write: MemoWrite,
): Omit<SessionVersion, "incarnationId"> {
  const [etag, revision] = [nonce(), base + 1]
  db.run("UPDATE sessions SET stamp = ?, revision = ?, memo = ? WHERE id = ?", etag, revision, write.memo, id)
  const unused = "DELETE FROM private_texts WHERE session = ? AND digest NOT IN (SELECT value FROM json_each(?))"
  db.run(unused, id, JSON.stringify([...write.texts.keys()]))
  for (const [digest, text] of write.texts) {
    if (text) db.run("REPLACE INTO private_texts VALUES (?, ?, ?, ?)", id, digest, revision, Buffer.from(text))
  }
  return { etag, revision }
}
