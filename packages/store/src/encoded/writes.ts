import type { LogItem } from "@warmline/ledger"
import { type Entry, entriesOf, type Memo } from "../stored.ts"
import type { LogWrite, MemoWrite } from "./backend.ts"
import { hasSharedText } from "./codec.ts"
import { packItem, sharedBlocks } from "./item-codec.ts"
import { packMemo } from "./memo-codec.ts"
import { privateTexts } from "./session-reader.ts"

/** The entries whose texts are stored once for all sessions. */
export function sharedEntries(memo: Memo | undefined): Entry[] {
  return memo ? entriesOf(memo).filter(hasSharedText) : []
}

/** Leaves out the private texts that the session has from its `earlier` memo. */
export function memoWrite(earlier: Memo | undefined, memo: Memo): MemoWrite {
  const texts = new Map<string, string | undefined>(privateTexts(memo))
  for (const digest of privateTexts(earlier).keys()) if (texts.has(digest)) texts.set(digest, undefined)
  return { memo: packMemo(memo), texts, sharedTextRefs: sharedEntries(memo).map(({ digest }) => digest) }
}

export function logWrite(items: readonly LogItem[]): LogWrite {
  return { items: items.map(packItem), sharedTextRefs: items.flatMap(sharedBlocks).map(({ digest }) => digest) }
}
