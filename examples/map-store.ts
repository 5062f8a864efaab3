// A complete store, on a StoreBackend that keeps its data in Maps. To write one for your database, replace each Map
// with a table, and run each method in a transaction.
//
//   node examples/map-store.ts
import { randomUUID } from "node:crypto"
import { buildPrompt, createRegistry } from "warmline"
import {
  createStore,
  type Invalidation,
  type LogWrite,
  type MemoWrite,
  maxInvalidations,
  maxRecords,
  type Namespace,
  type SharedRow,
  type StoreBackend,
} from "warmline/store"

interface Session {
  readonly incarnationId: string
  etag: string
  revision: number
  memo: string | undefined
  texts: Map<string, string>
  /** Changes when the log is replaced. A cursor is this and a count of items. */
  logId: string
  log: readonly string[]
  sharedTextRefs: readonly string[]
  records: readonly string[]
  ttl: number
  expires: number
}

/** One registry's data. A database would also delete expired rows from time to time. Here they are only hidden. */
class Tables {
  readonly sessions = new Map<string, Session>()
  readonly shared = new Map<string, { row: SharedRow; expires: number }>()
  readonly texts = new Map<string, { text: string; expires: number }>()
  readonly announcements = new Map<string, number>()
  readonly epoch = randomUUID()
  seq = 0
  /** By section and scope, oldest first. */
  readonly invalidations = new Map<string, Invalidation>()
}

export type Database = Map<string, Tables>

function live<Row extends { expires: number }>(row: Row | undefined, namespace: Namespace): Row | undefined {
  return row && row.expires > namespace.now() ? row : undefined
}

function newSession(): Session {
  const ids = { incarnationId: randomUUID(), etag: randomUUID(), logId: randomUUID() }
  const lists = { log: [], sharedTextRefs: [], records: [] }
  return { ...ids, ...lists, revision: 0, memo: undefined, texts: new Map(), ttl: 0, expires: 0 }
}

/** How many items a cursor has passed, or undefined if it belongs to another log. */
function itemsBefore({ logId }: Session, cursor: string): number | undefined {
  const [id, count] = cursor.split(":")
  return id === logId ? Number(count) : undefined
}

const endOfLog = ({ logId, log }: Session): string => `${logId}:${log.length}`

function writeMemo(session: Session, { memo, texts }: MemoWrite): void {
  session.texts = new Map(Array.from(texts, ([digest, text]) => [digest, text ?? session.texts.get(digest) ?? ""]))
  session.memo = memo
  session.etag = randomUUID()
  session.revision++
}

function addToLog(session: Session, { items, sharedTextRefs }: LogWrite): void {
  session.log = [...session.log, ...items]
  session.sharedTextRefs = [...new Set([...session.sharedTextRefs, ...sharedTextRefs])]
}

function putInvalidation({ invalidations }: Tables, { section, scope, seq }: Invalidation): void {
  const key = JSON.stringify([section, scope])
  const latest = Math.max(seq, invalidations.get(key)?.seq ?? 0)
  invalidations.delete(key)
  invalidations.set(key, { section, scope, seq: latest })
}

export function mapBackend(database: Database): StoreBackend {
  const tablesOf = ({ name }: Namespace): Tables => {
    const tables = database.get(name) ?? new Tables()
    database.set(name, tables)
    return tables
  }
  const find = (namespace: Namespace, key: string) => live(tablesOf(namespace).sessions.get(key), namespace)
  const shared = (namespace: Namespace, key: string) => live(tablesOf(namespace).shared.get(key), namespace)?.row

  return {
    open(namespace, key, { invalidations: known, cursor, renew }) {
      const { sessions, epoch, seq, invalidations } = tablesOf(namespace)
      const session = find(namespace, key) ?? newSession()
      if (renew || session.expires === 0) {
        session.ttl = namespace.sessionTtl
        session.expires = namespace.now() + namespace.sessionTtl
      }
      sessions.set(key, session)
      const read = itemsBefore(session, cursor ?? "")
      const log = { items: session.log.slice(read), cursor: endOfLog(session), whole: read === undefined }
      const since = known.epoch === epoch ? known.seq : 0
      return {
        // It sends the memo and every text each time. The request's `version` says which could be left out.
        session: { ...session, texts: [...session.texts.values()], log: cursor === undefined ? undefined : log },
        invalidations: { epoch, seq, added: [...invalidations.values()].filter((row) => row.seq > since) },
      }
    },
    peek(namespace, key, withLog) {
      const session = find(namespace, key)
      if (!session) return undefined
      const { incarnationId, memo, texts, log, records, ttl, expires } = session
      const summary = { ttl, expiresIn: expires - namespace.now(), logItems: log.length, records: records.length }
      return { ...summary, incarnationId, memo, texts: [...texts.values()], items: withLog ? log : [] }
    },
    commit(namespace, key, etag, write) {
      const session = find(namespace, key)
      if (session?.etag !== etag) return undefined
      writeMemo(session, write)
      return { etag: session.etag, revision: session.revision }
    },
    append(namespace, key, incarnationId, write) {
      const session = find(namespace, key)
      if (session?.incarnationId !== incarnationId) return false
      addToLog(session, write)
      return true
    },
    // Optional. With it, most calls through an adapter wait for the database once, and not three times.
    save(namespace, key, { etag, cursor, memo, log }) {
      const session = find(namespace, key)
      if (session?.etag !== etag || endOfLog(session) !== cursor) return undefined
      if (memo) writeMemo(session, memo)
      addToLog(session, log)
      return { etag: session.etag, revision: session.revision, cursor: endOfLog(session) }
    },
    replaceLog(namespace, key, incarnationId, cursor, { items, sharedTextRefs }) {
      const session = find(namespace, key)
      const read = session && itemsBefore(session, cursor)
      if (session?.incarnationId !== incarnationId || read === undefined) return false
      const later = session.log.slice(read)
      session.log = [...items, ...later]
      session.logId = randomUUID()
      session.sharedTextRefs = [...new Set([...(later.length > 0 ? session.sharedTextRefs : []), ...sharedTextRefs])]
      return true
    },
    record(namespace, writes) {
      for (const { session: key, incarnationId, records } of writes) {
        const session = find(namespace, key)
        if (session?.incarnationId !== incarnationId) continue
        session.records = [...session.records, ...records].slice(-maxRecords)
      }
    },
    records: (namespace, key) => find(namespace, key)?.records ?? [],
    remove(namespace, key) {
      const existed = find(namespace, key) !== undefined
      tablesOf(namespace).sessions.delete(key)
      return existed
    },
    sessions: (namespace, prefix) =>
      [...tablesOf(namespace).sessions.keys()].filter((key) => key.startsWith(prefix) && find(namespace, key)),
    // An erase removes the live sessions. The expired ones hold users' text too.
    scrub(namespace, prefix) {
      const { sessions } = tablesOf(namespace)
      for (const key of sessions.keys()) if (key.startsWith(prefix) && !find(namespace, key)) sessions.delete(key)
    },

    shared,
    share(namespace, key, offer, ttl, replaces) {
      const holder = shared(namespace, key)
      if (holder && holder.id !== replaces) return holder
      tablesOf(namespace).shared.set(key, { row: offer, expires: namespace.now() + ttl })
      return undefined
    },
    text: (namespace, digest) => live(tablesOf(namespace).texts.get(digest), namespace)?.text,
    keepText(namespace, digest, ttl, given) {
      const { texts } = tablesOf(namespace)
      const stored = live(texts.get(digest), namespace)
      const text = given ?? stored?.text
      if (text === undefined) return false
      texts.set(digest, { text, expires: Math.max(stored?.expires ?? 0, namespace.now() + ttl) })
      return true
    },

    invalidate(namespace, section, scope) {
      const tables = tablesOf(namespace)
      putInvalidation(tables, { section, scope, seq: ++tables.seq })
      for (const [key, oldest] of tables.invalidations) {
        if (tables.invalidations.size <= maxInvalidations) break
        if (oldest.scope === "") continue
        tables.invalidations.delete(key)
        putInvalidation(tables, { ...oldest, scope: "" })
      }
    },
    announce(namespace, ids) {
      const { announcements } = tablesOf(namespace)
      for (const id of ids) announcements.set(id, namespace.now())
      return { times: Object.fromEntries(announcements) }
    },
    registries: () => [...database.keys()],
  }
}

if (import.meta.main) {
  const database: Database = new Map()
  for (const worker of ["first", "second"]) {
    await using registry = createRegistry({ name: "support", store: createStore(mapBackend(database)) })
    registry.register({ name: "origin", compute: () => `Computed by the ${worker} worker.` })
    console.log(buildPrompt(await registry.session("chat-1").resolve()).text) // the first worker's, both times
  }
}
