import { resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { InvalidInputError } from "@warmline/errors"
import { type Backend, lifetime, type SharedRow } from "../encoded/backend.ts"
import { EncodedStore, type PersistentStore } from "../encoded/persistent-store.ts"
import { parseSessionKey, sessionKey } from "../session-key.ts"
import { announcementTtl, maxRecords, type Space } from "../store.ts"
import { Database, type Mode } from "./database.ts"
import { addInvalidation, type Moment, readInvalidations } from "./invalidations.ts"
import {
  addToList,
  appendLog,
  findSession,
  lastNumber,
  openSession,
  readList,
  readMemo,
  replaceLog,
  textOf,
  writeMemo,
} from "./sessions.ts"
import { expiring } from "./tables.ts"

export interface SqliteOptions {
  /** Whether a file that does not exist is created, with its folders. Default true. */
  readonly create?: boolean | undefined
}

/** Keeps sessions in a file that any number of processes on one machine may share. It is opened on first use. */
export function sqliteStore(path: string | URL, { create = true }: SqliteOptions = {}): PersistentStore {
  const file = path instanceof URL ? fileURLToPath(path) : path
  if (typeof file !== "string" || file.trim() === "" || file === ":memory:") {
    const message = "sqliteStore needs the path of a file. To keep sessions in memory, leave out the store option."
    throw new InvalidInputError({ message })
  }
  return new EncodedStore(sqliteBackend(new Database(resolve(file), create)))
}

const sweepEvery = 60_000
const sweepRows = 100

function momentOf(space: Space): Moment {
  return { space: sessionKey([space.name]), now: space.now(), ttl: lifetime(space.sessionTtl) }
}

function sqliteBackend(db: Database): Backend {
  const inSpace = <Result>(mode: Mode, space: Space, work: (at: Moment) => Result): Promise<Result> =>
    db.transaction(mode, () => work(momentOf(space)), space.timeout)

  const findShared = (at: Moment, key: string): SharedRow | undefined =>
    db.get("SELECT id, entry FROM shared_entries WHERE space = ? AND key = ? AND expires > ?", at.space, key, at.now)

  // Expired rows are invisible at once. Deleting them rides on renewals, a few at a time, so that it needs no timer.
  let swept = Number.NEGATIVE_INFINITY
  const sweep = ({ now }: Moment): void => {
    if (Math.abs(now - swept) < sweepEvery) return
    // A clock that runs ahead must not cost another registry its sessions.
    const before = Math.min(now, Date.now())
    const counts = expiring.map((table) =>
      db.run(
        `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE expires <= ? LIMIT ${sweepRows})`,
        before,
      ),
    )
    if (!counts.includes(sweepRows)) swept = now
  }

  return {
    now: (space) => space.now(),

    unchanged: (space, session, stamp, { epoch, seq }) =>
      db.attempt(() => {
        const sql = `SELECT 1 FROM sessions JOIN spaces USING (space)
          WHERE space = ? AND key = ? AND stamp = ? AND epoch = ? AND seq = ? AND sessions.expires > ?`
        return db.get(sql, sessionKey([space.name]), session, stamp, epoch, seq, space.now()) !== undefined
      }, space.timeout),

    open: (space, session, held, renew, cursor) =>
      inSpace(renew ? "write" : "read", space, (at) => {
        if (renew) sweep(at)
        return openSession(db, at, session, { held, renew, cursor })
      }),

    invalidations: (space, known, renew) =>
      inSpace(renew ? "write" : "read", space, (at) => ({
        ...readInvalidations(db, at, known, renew),
        restarted: false,
      })),

    commit: (space, key, stamp, write) =>
      inSpace("durable", space, (at) => {
        const session = findSession(db, at, key)
        return session?.stamp === stamp ? writeMemo(db, session, write) : undefined
      }),

    append: (space, key, life, write) =>
      inSpace("write", space, (at) => {
        const session = findSession(db, at, key)
        if (session?.life !== life) return false
        appendLog(db, session, write)
        return true
      }),

    replaceLog: (space, key, life, cursor, write) =>
      inSpace("write", space, (at) => {
        const session = findSession(db, at, key)
        return session?.life === life && replaceLog(db, session, cursor, write)
      }),

    shared: (space, key) => db.attempt(() => findShared(momentOf(space), key), space.timeout),

    share: (space, key, { id, entry }, ttl, replaces) =>
      inSpace("write", space, (at) => {
        const holder = findShared(at, key)
        if (holder && holder.id !== replaces) return holder
        db.run("REPLACE INTO shared_entries VALUES (?, ?, ?, ?, ?)", at.space, key, id, at.now + ttl, entry)
        return undefined
      }),

    text: (space, digest) =>
      inSpace("read", space, (at) => {
        const sql = "SELECT text FROM shared_texts WHERE space = ? AND digest = ? AND expires > ?"
        return db.column<Uint8Array>(sql, at.space, digest, at.now).map(textOf)[0]
      }),

    keepText: (space, digest, ttl, text) =>
      inSpace("write", space, (at) => {
        const renew = "UPDATE shared_texts SET expires = max(expires, ?3) WHERE space = ?1 AND digest = ?2"
        const write = `INSERT INTO shared_texts VALUES (?1, ?2, ?3, ?4)
          ON CONFLICT DO UPDATE SET expires = max(expires, ?3), text = ?4`
        const values = [at.space, digest, at.now + ttl]
        return (text ? db.run(write, ...values, Buffer.from(text)) : db.run(renew, ...values)) > 0
      }),

    invalidate: (space, section, scope) => inSpace("durable", space, (at) => addInvalidation(db, at, section, scope)),

    // Always a write, since a file of format 1 gets the table only then.
    announce: (space, ids) =>
      inSpace("write", space, (at) => {
        for (const id of ids) {
          db.run("REPLACE INTO declarations VALUES (?, ?, ?, ?)", at.space, id, at.now, at.now + announcementTtl)
        }
        const rows = db.all<{ id: string; time: number }>("SELECT id, time FROM declarations WHERE space = ?", at.space)
        return { times: Object.fromEntries(rows.map(({ id, time }) => [id, time])) }
      }),

    remove: (space, key) =>
      inSpace("write", space, (at) => {
        const sql = "DELETE FROM sessions WHERE space = ? AND key = ? RETURNING expires"
        return db.column<number>(sql, at.space, key).some((expires) => expires > at.now)
      }),

    // An erase finds only live sessions, so the expired ones that no sweep has reached yet go now.
    async scrub(space, prefix) {
      await inSpace("durable", space, (at) => {
        const sql = "DELETE FROM sessions WHERE space = ?1 AND key >= ?2 AND key < ?2 || '~' AND expires <= ?3"
        db.run(sql, at.space, prefix, at.now)
      })
      await db.truncateLog(space.timeout)
    },

    // A tilde sorts after every character of a key.
    sessions: (space, prefix) =>
      inSpace("read", space, (at) => {
        const sql = "SELECT key FROM sessions WHERE space = ?1 AND key >= ?2 AND key < ?2 || '~' AND expires > ?3"
        return db.column(sql, at.space, prefix, at.now)
      }),

    record: (space, writes) =>
      inSpace("write", space, (at) => {
        for (const { session: key, life, records } of writes) {
          const session = findSession(db, at, key)
          if (session?.life === life) addToList(db, "records", session, records)
        }
      }),

    records: (space, key) =>
      inSpace("read", space, (at) => {
        const session = findSession(db, at, key)
        return session ? readList(db, "records", session) : []
      }),

    peek: (space, key, withLog) =>
      inSpace("read", space, (at) => {
        const session = findSession(db, at, key)
        if (!session) return undefined
        return {
          ...readMemo(db, session, 0),
          life: session.life,
          items: withLog ? readList(db, "log", session) : [],
          doubted: false,
          ttl: session.ttl,
          expiresIn: session.expires - at.now,
          logItems: lastNumber(db, "log", session),
          records: Math.min(lastNumber(db, "records", session), maxRecords),
        }
      }),

    registries: () =>
      db.transaction("read", () =>
        db.column<string>("SELECT space FROM spaces UNION SELECT space FROM sessions").flatMap(parseSessionKey),
      ),

    close: () => db.close(),
  }
}
