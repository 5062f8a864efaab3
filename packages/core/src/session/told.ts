import { Ledger, type LogItem, type ToldTurn, toldTurns } from "@warmline/ledger"

/** What each request in a session's stored log told the model, oldest first. */
export function toldInLog(items: readonly LogItem[] = []): ToldTurn[] {
  const ledger = new Ledger()
  for (const item of items) ledger.add(item)
  return toldTurns(ledger)
}
