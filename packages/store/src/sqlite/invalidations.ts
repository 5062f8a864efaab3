import { nonce } from "../encoded/backend.ts"
import { type Invalidation, type Invalidations, type Known, maxInvalidations } from "../store.ts"
import type { Database } from "./database.ts"

// Each function runs inside its caller's transaction.

/** A registry at one moment. */
export interface Moment {
  readonly space: string
  readonly now: number
  readonly ttl: number
}

function head(db: Database, { space, now, ttl }: Moment, renew: boolean): Omit<Invalidations, "added"> {
  const sql = "SELECT epoch, seq FROM spaces WHERE space = ? AND expires > ?"
  const found = db.get<{ epoch: string; seq: number }>(sql, space, now)
  if (found) {
    if (renew) db.run("UPDATE spaces SET expires = max(expires, ?) WHERE space = ?", now + ttl, space)
    return found
  }
  const epoch = nonce()
  db.run("DELETE FROM spaces WHERE space = ?", space)
  db.run("INSERT INTO spaces VALUES (?, ?, 0, ?)", space, epoch, now + ttl)
  return { epoch, seq: 0 }
}

export function readInvalidations(db: Database, at: Moment, known: Known, renew: boolean): Invalidations {
  const { epoch, seq } = head(db, at, renew)
  const sql = "SELECT section, scope, seq FROM invalidations WHERE space = ? AND seq > ? ORDER BY seq"
  const rows = db.all<Invalidation>(sql, at.space, epoch === known.epoch ? known.seq : 0)
  return { epoch, seq, added: rows.map((row) => ({ ...row })) }
}

export function addInvalidation(db: Database, at: Moment, section: string, scope: string): void {
  const put = (row: Invalidation): void => {
    const sql = "INSERT INTO invalidations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seq = max(seq, excluded.seq)"
    db.run(sql, at.space, row.section, row.scope, row.seq)
  }
  const seq = head(db, at, true).seq + 1
  db.run("UPDATE spaces SET seq = ? WHERE space = ?", seq, at.space)
  put({ section, scope, seq })

  const count = (): number => db.column<number>("SELECT count(*) FROM invalidations WHERE space = ?", at.space)[0] ?? 0
  while (seq > maxInvalidations && count() > maxInvalidations) {
    const sql = `DELETE FROM invalidations WHERE space = ?1 AND seq IN
      (SELECT seq FROM invalidations WHERE space = ?1 AND scope != '' ORDER BY seq LIMIT 500) RETURNING section, seq`
    const oldest = db.all<Invalidation>(sql, at.space)
    if (oldest.length === 0) break
    for (const row of oldest) put({ ...row, scope: "" })
  }
}
