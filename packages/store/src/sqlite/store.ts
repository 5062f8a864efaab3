import { resolve } from "node:path"
import { fileURLToPath } from "node:url"
import { InvalidInputError } from "@warmline/errors"
import { lifetime, type SharedRow, type StoreBackend } from "../encoded/backend.ts"
import { createStore, type PersistentStore } from "../encoded/persistent-store.ts"
import { parseSessionKey, sessionKey } from "../session-key.ts"
import { announcementTtl, maxRecords, type Namespace } from "../store.ts"
import { Database, type Mode } from "./database.ts"
import { addInvalidation, readInvalidations, type TransactionScope } from "./invalidations.ts"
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
  return createStore(sqliteBackend(new Database(resolve(file), create)))
}

const sweepEvery = 60_000
const sweepRows = 100

function scopeOf(namespace: Namespace): TransactionScope {
  return { namespace: sessionKey([namespace.name]), now: namespace.now(), ttl: lifetime(namespace.sessionTtl) }
}

function sqliteBackend(db: Database): StoreBackend {
  const inNamespace = <Result>(
    mode: Mode,
    namespace: Namespace,
    work: (at: TransactionScope) => Result,
  ): Promise<Result> => db.transaction(mode, () => work(scopeOf(namespace)), namespace.timeout)

  const findShared = (at: TransactionScope, key: string): SharedRow | undefined =>
    db.get(
      "SELECT id, entry FROM shared_entries WHERE space = ? AND key = ? AND expires > ?",
      at.namespace,
      key,
      at.now,
    )

  // Expired rows are invisible at once. Deleting them rides on renewals, a few at a time, so that it needs no timer.
  let swept = Number.NEGATIVE_INFINITY
  const sweep = ({ now }: TransactionScope): void => {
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
    isUnchanged: (namespace, session, etag, { epoch, seq }) =>
      db.attempt(() => {
        const sql = `SELECT 1 FROM sessions JOIN spaces USING (space)
          WHERE space = ? AND key = ? AND stamp = ? AND epoch = ? AND seq = ? AND sessions.expires > ?`
        return db.get(sql, sessionKey([namespace.name]), session, etag, epoch, seq, namespace.now()) !== undefined
      }, namespace.timeout),

    open: (namespace, key, request) =>
      inNamespace(request.renew ? "write" : "read", namespace, (at) => {
        if (request.renew) sweep(at)
        return {
          session: openSession(db, at, key, request),
          invalidations: readInvalidations(db, at, request.invalidations, request.renew),
        }
      }),

    commit: (namespace, key, etag, write) =>
      inNamespace("durable", namespace, (at) => {
        const session = findSession(db, at, key)
        return session?.etag === etag ? writeMemo(db, session, write) : undefined
      }),

    append: (namespace, key, incarnationId, write) =>
      inNamespace("write", namespace, (at) => {
        const session = findSession(db, at, key)
        if (session?.incarnationId !== incarnationId) return false
        appendLog(db, session, write)
        return true
      }),

    replaceLog: (namespace, key, incarnationId, cursor, write) =>
      inNamespace("write", namespace, (at) => {
        const session = findSession(db, at, key)
        return session?.incarnationId === incarnationId && replaceLog(db, session, cursor, write)
      }),

    shared: (namespace, key) => db.attempt(() => findShared(scopeOf(namespace), key), namespace.timeout),

    share: (namespace, key, { id, entry }, ttl, replaces) =>
      inNamespace("write", namespace, (at) => {
        const holder = findShared(at, key)
        if (holder && holder.id !== replaces) return holder
        db.run("REPLACE INTO shared_entries VALUES (?, ?, ?, ?, ?)", at.namespace, key, id, at.now + ttl, entry)
        return undefined
      }),

    text: (namespace, digest) =>
      inNamespace("read", namespace, (at) => {
        const sql = "SELECT text FROM shared_texts WHERE space = ? AND digest = ? AND expires > ?"
        return db.column<Uint8Array>(sql, at.namespace, digest, at.now).map(textOf)[0]
      }),

    keepText: (namespace, digest, ttl, text) =>
      inNamespace("write", namespace, (at) => {
        const renew = "UPDATE shared_texts SET expires = max(expires, ?3) WHERE space = ?1 AND digest = ?2"
        const write = `INSERT INTO shared_texts VALUES (?1, ?2, ?3, ?4)
          ON CONFLICT DO UPDATE SET expires = max(expires, ?3), text = ?4`
        const values = [at.namespace, digest, at.now + ttl]
        return (text ? db.run(write, ...values, Buffer.from(text)) : db.run(renew, ...values)) > 0
      }),

    invalidate: (namespace, section, scope) =>
      inNamespace("durable", namespace, (at) => addInvalidation(db, at, section, scope)),

    // Always a write, since a file of format 1 gets the table only then.
    announce: (namespace, ids) =>
      inNamespace("write", namespace, (at) => {
        for (const id of ids) {
          db.run("REPLACE INTO declarations VALUES (?, ?, ?, ?)", at.namespace, id, at.now, at.now + announcementTtl)
        }
        const rows = db.all<{ id: string; time: number }>(
          "SELECT id, time FROM declarations WHERE space = ?",
          at.namespace,
        )
        return { times: Object.fromEntries(rows.map(({ id, time }) => [id, time])) }
      }),

    remove: (namespace, key) =>
      inNamespace("write", namespace, (at) => {
        const sql = "DELETE FROM sessions WHERE space = ? AND key = ? RETURNING expires"
        return db.column<number>(sql, at.namespace, key).some((expires) => expires > at.now)
      }),

    // An erase finds only live sessions, so the expired ones that no sweep has reached yet go now.
    async scrub(namespace, prefix) {
      await inNamespace("durable", namespace, (at) => {
        const sql = "DELETE FROM sessions WHERE space = ?1 AND key >= ?2 AND key < ?2 || '~' AND expires <= ?3"
        db.run(sql, at.namespace, prefix, at.now)
      })
      await db.truncateLog(namespace.timeout)
    },

    // A tilde sorts after every character of a key.
    sessions: (namespace, prefix) =>
      inNamespace("read", namespace, (at) => {
        const sql = "SELECT key FROM sessions WHERE space = ?1 AND key >= ?2 AND key < ?2 || '~' AND expires > ?3"
        return db.column(sql, at.namespace, prefix, at.now)
      }),

    record: (namespace, writes) =>
      inNamespace("write", namespace, (at) => {
        for (const { session: key, incarnationId, records } of writes) {
          const session = findSession(db, at, key)
          if (session?.incarnationId === incarnationId) addToList(db, "records", session, records)
        }
      }),

    records: (namespace, key) =>
      inNamespace("read", namespace, (at) => {
        const session = findSession(db, at, key)
        return session ? readList(db, "records", session) : []
      }),

    peek: (namespace, key, withLog) =>
      inNamespace("read", namespace, (at) => {
        const session = findSession(db, at, key)
        if (!session) return undefined
        return {
          ...readMemo(db, session, 0),
          incarnationId: session.incarnationId,
          items: withLog ? readList(db, "log", session) : [],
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
