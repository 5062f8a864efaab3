import { type InvalidationsVersion, nonce } from "../encoded/backend.ts"
import { type Invalidation, type Invalidations, maxInvalidations } from "../store.ts"
import type { Database } from "./database.ts"

// Each function runs inside its caller's transaction.

/** The registry that a transaction is for, the time on its clock, and its `sessionTtl`. */
export interface TransactionScope {
  readonly namespace: string
  readonly now: number
  readonly ttl: number
}

function head(db: Database, { namespace, now, ttl }: TransactionScope, renew: boolean): Omit<Invalidations, "added"> {
  const sql = "SELECT epoch, seq FROM spaces WHERE space = ? AND expires > ?"
  const found = db.get<{ epoch: string; seq: number }>(sql, namespace, now)
  if (found) {
    if (renew) db.run("UPDATE spaces SET expires = max(expires, ?) WHERE space = ?", now + ttl, namespace)
    return found
  }
  const epoch = nonce()
  db.run("DELETE FROM spaces WHERE space = ?", namespace)
  db.run("INSERT INTO spaces VALUES (?, ?, 0, ?)", namespace, epoch, now + ttl)
  return { epoch, seq: 0 }
}

export function readInvalidations(
  db: Database,
  at: TransactionScope,
  known: InvalidationsVersion,
  renew: boolean,
): Invalidations {
  const { epoch, seq } = head(db, at, renew)
  const sql = "SELECT section, scope, seq FROM invalidations WHERE space = ? AND seq > ? ORDER BY seq"
  const rows = db.all<Invalidation>(sql, at.namespace, epoch === known.epoch ? known.seq : 0)
  return { epoch, seq, added: rows.map((row) => ({ ...row })) }
}

export function addInvalidation(db: Database, at: TransactionScope, section: string, scope: string): void {
  const put = (row: Invalidation): void => {
    const sql = "INSERT INTO invalidations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seq = max(seq, excluded.seq)"
    db.run(sql, at.namespace, row.section, row.scope, row.seq)
  }
  const seq = head(db, at, true).seq + 1
  db.run("UPDATE spaces SET seq = ? WHERE space = ?", seq, at.namespace)
  put({ section, scope, seq })

  const count = (): number =>
    db.column<number>("SELECT count(*) FROM invalidations WHERE space = ?", at.namespace)[0] ?? 0
  while (seq > maxInvalidations && count() > maxInvalidations) {
    const sql = `DELETE FROM invalidations WHERE space = ?1 AND seq IN
      (SELECT seq FROM invalidations WHERE space = ?1 AND scope != '' ORDER BY seq LIMIT 500) RETURNING section, seq`
    const oldest = db.all<Invalidation>(sql, at.namespace)
    if (oldest.length === 0) break
    for (const row of oldest) put({ ...row, scope: "" })
  }
}
