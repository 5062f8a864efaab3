import { maxRecords } from "@warmline/core/store"
import { type Held, type MemoWrite, nonce, type SessionRow } from "../backend.ts"
import type { Database } from "./database.ts"
import type { Moment } from "./invalidations.ts"

// Each function runs inside its caller's transaction.

export interface Session extends Held {
  readonly id: number
  readonly ttl: number
  readonly expires: number
}

export function textOf(blob: Uint8Array): string {
  return Buffer.from(blob).toString()
}

export function findSession(db: Database, at: Moment, key: string): Session | undefined {
  const sql = "SELECT id, life, stamp, revision, ttl, expires FROM sessions WHERE space = ? AND key = ? AND expires > ?"
  return db.get(sql, at.space, key, at.now)
}

function createSession(db: Database, { space, now, ttl }: Moment, key: string): Session {
  db.run("DELETE FROM sessions WHERE space = ? AND key = ?", space, key)
  const sql = "INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, 0, ?, ?, NULL) RETURNING *"
  return db.get(sql, space, key, nonce(), nonce(), ttl, now + ttl) as Session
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

function readLog(db: Database, session: Session, cursor: string): SessionRow["log"] {
  const last = lastNumber(db, "log", session)
  const [life, read] = cursor.split(":")
  const after = life === session.life && Number(read) <= last ? Number(read) : 0
  return { items: readList(db, "log", session, after), cursor: `${session.life}:${last}` }
}

export function openSession(
  db: Database,
  at: Moment,
  key: string,
  { held, renew, cursor }: { held: Held; renew: boolean; cursor: string | undefined },
): SessionRow {
  const found = findSession(db, at, key)
  const session = found ?? createSession(db, at, key)
  const { id, life, stamp, revision } = session
  const renews = renew && found !== undefined
  if (renews) db.run("UPDATE sessions SET ttl = ?, expires = ? WHERE id = ?", at.ttl, at.now + at.ttl, id)
  const changed = stamp === held.stamp ? undefined : readMemo(db, session, life === held.life ? held.revision : 0)
  return {
    life,
    stamp,
    revision,
    memo: changed?.memo,
    texts: changed?.texts ?? [],
    pins: renews ? db.column("SELECT digest FROM pins WHERE session = ?", id) : [],
    log: cursor === undefined ? undefined : readLog(db, session, cursor),
    doubted: false,
    restarted: false,
  }
}

export function writeMemo(db: Database, { id, revision: base }: Session, write: MemoWrite): Omit<Held, "life"> {
  const [stamp, revision] = [nonce(), base + 1]
  db.run("UPDATE sessions SET stamp = ?, revision = ?, memo = ? WHERE id = ?", stamp, revision, write.memo, id)
  const unused = "DELETE FROM private_texts WHERE session = ? AND digest NOT IN (SELECT value FROM json_each(?))"
  db.run(unused, id, JSON.stringify([...write.texts.keys()]))
  for (const [digest, text] of write.texts) {
    if (text) db.run("REPLACE INTO private_texts VALUES (?, ?, ?, ?)", id, digest, revision, Buffer.from(text))
  }
  return { stamp, revision }
}
