import assert from "node:assert/strict"
import type { AuditRecord } from "@warmline/audit"
import type { Tier } from "@warmline/layout"
import { digest } from "@warmline/layout"
import type { LogItem } from "@warmline/ledger"
import type { Entry, KnownState, Memo, Namespace, OpenResult, SessionState, Store } from "@warmline/store"

/** Two workers' handles on the same data, and a registry that has none yet. */
export interface Setting {
  readonly a: Store
  readonly b: Store
  readonly namespace: Namespace
}

export type Cases = Readonly<Record<string, (setting: Setting) => Promise<void>>>

export const cold: KnownState = { state: undefined, epoch: "", seq: 0 }

/** What a caller knows after this read. */
export function after({ state, invalidations: { epoch, seq }, log }: OpenResult): KnownState {
  return { state, epoch, seq, cursor: log?.cursor }
}

export function entry(name: string, text: string | null, tier: Tier = "session"): Entry {
  const section = { name, tier, layer: "context", order: 0, version: 0 } as const
  return {
    section,
    text,
    digest: text === null ? "" : digest(text),
    inputsDigest: "",
    at: 1,
    why: "new",
    resetCount: 0,
    seq: 0,
  }
}

export function memo(...entries: Entry[]): Memo {
  return { epoch: "epoch", forkRootKey: "family", resetCount: 0, resets: {}, entries }
}

export function reply(id: string): LogItem {
  return { type: "reply", id, checkpoint: "checkpoint", reply: "reply" }
}

export function baseline(...entries: Entry[]): LogItem {
  const values = entries.map(({ section, text, digest, inputsDigest }) => ({
    section,
    text,
    digest,
    inputs: inputsDigest,
  }))
  const blocks = entries.flatMap(({ section: { tier }, text }) =>
    text === null ? [] : [{ tier, text: `<${text}>`, digest: digest(`<${text}>`) }],
  )
  return { type: "baseline", id: "b", blocks, values, tagSuffix: "-0123abcd" }
}

export function record(time: number): AuditRecord {
  return { format: 1, kind: "turn", session: ["s"], time, turns: 1, full: false, sections: [] }
}

/** Compares as JSON, where an undefined field is an absent one. */
export function same(actual: unknown, expected: unknown): void {
  assert.deepEqual(JSON.parse(JSON.stringify([actual])), JSON.parse(JSON.stringify([expected])))
}

/** Gives a session this memo. */
export async function write(store: Store, namespace: Namespace, session: string, value: Memo): Promise<SessionState> {
  const { state } = await store.open(namespace, session, cold)
  const next = await store.commit(namespace, session, state, value)
  assert.ok(next, "a commit on the current state was refused")
  return next
}
