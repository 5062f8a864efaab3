import { digest, noteSuffixesIn, tagSuffix } from "@warmline/layout"
import { asTold, byName, changesSince, isUntrusted } from "./changes.ts"
import type { BaselineItem, SentBlock } from "./items.ts"
import { type Checkpoint, type Ledger, listNotes, type NoteChain } from "./ledger.ts"
import type { LedgerMessage } from "./match.ts"
import type { RewriteCause } from "./revoke.ts"
import { type Present, type Revoked, revokedAmong } from "./revoke.ts"
import { baselineBlocks, type Change } from "./wording.ts"

// What a request keeps of the one before it: its baseline and all its notes, unless some of that text has to go.

export interface Surroundings {
  readonly history: readonly LedgerMessage[]
  readonly present: Present
  /** The suffixes of note tags that the request names outside its history, as in a tool's description. */
  readonly noteSuffixes: readonly string[]
  /** Gives an equal block that other sessions hold already, if there is one. */
  readonly share: (block: SentBlock) => SentBlock
}

export interface CarriedOver {
  readonly baseline: BaselineItem
  readonly notes: NoteChain | undefined
  /** What is still to be told after those. */
  readonly changes: readonly Change[]
  /** Why text was dropped, if any was, and the sections that forced it. */
  readonly cause: RewriteCause | undefined
  readonly rewritten: readonly string[]
  /** See `CheckpointItem.escapedBefore`. Counted from the start of the history. */
  readonly escapedBefore: number
}

/** The tag suffixes that real notes cannot use, since text from elsewhere would then pass for one. */
function takenSuffixes(
  { history, noteSuffixes }: Surroundings,
  texts: ReadonlyArray<string | null>,
  escapedBefore: number,
): Set<string> {
  const taken = new Set([...noteSuffixes, ...texts.flatMap((text) => noteSuffixesIn(text ?? ""))])
  for (let index = 0; index < history.length; index++) {
    const { role, noteSuffixes } = history[index] as LedgerMessage
    if (!noteSuffixes || (index < escapedBefore && role === "user")) continue
    for (const suffix of noteSuffixes) taken.add(suffix)
  }
  return taken
}

/** Equal values give equal bytes on every worker, so a lost ledger need not cost the provider's cache. */
function newBaseline(ledger: Ledger, surroundings: Surroundings, replaces: BaselineItem | undefined): BaselineItem {
  const current = [...surroundings.present.values.values()]
  const values = current.filter((value) => value.text !== null && !isUntrusted(value)).sort(byName)
  const texts = current.map(({ text }) => text)
  const taken = takenSuffixes(surroundings, texts, 0)
  const seed = values.map((value) => value.digest).join()
  const usual = replaces?.tagSuffix || tagSuffix(seed, () => false)
  // Whoever has learnt the usual suffix cannot work out the next, which depends on the whole history.
  const salted = (): string => tagSuffix(seed + surroundings.history.at(-1)?.history, (suffix) => taken.has(suffix))
  const suffix = taken.has(usual) ? salted() : usual
  const blocks = baselineBlocks(values, suffix).map(surroundings.share)
  const settings = values.map(({ section, inputs }) => [inputs, section.onChange, section.reason === undefined])
  const id = digest(JSON.stringify([blocks.map((block) => block.digest), settings]))
  return ledger.baseline(id) ?? { type: "baseline", id, blocks, values: values.map(asTold), tagSuffix: suffix }
}

/** The notes from before the first request that told text which must go, and all that text. */
function withoutRevoked(previous: Checkpoint, present: Present): { notes: NoteChain | undefined; revoked: Revoked[] } {
  const links = listNotes(previous.notes)
  const revoked = links.map(({ note }) => revokedAmong(note.values, previous, present))
  const first = links[revoked.findIndex((list) => list.length > 0)]
  const notes = first ? links.find(({ checkpoint }) => checkpoint === first.checkpoint)?.before : previous.notes
  return { notes, revoked: revoked.flat() }
}

/** A clear is expected and any other cause is not, so it is named only when it is alone. */
function reasonsOf(revoked: readonly Revoked[]): Pick<CarriedOver, "cause" | "rewritten"> {
  const unexpected = revoked.filter(({ cause }) => cause !== "clear")
  const blamed = unexpected.length > 0 ? unexpected : revoked
  return { cause: blamed[0]?.cause, rewritten: [...new Set(blamed.map(({ section }) => section))].sort() }
}

/**
 * `previous` is the checkpoint that the request continues. With `compacted`, its notes were summarised away and only
 * its baseline is left.
 */
export function carryOver(
  ledger: Ledger,
  surroundings: Surroundings,
  from: { readonly previous: Checkpoint | undefined; readonly compacted: boolean; readonly escapedBefore: number },
): CarriedOver {
  const { present } = surroundings
  const { previous, compacted, escapedBefore } = from
  const startAgain = (reasons: Pick<CarriedOver, "cause" | "rewritten">): CarriedOver => {
    const baseline = newBaseline(ledger, surroundings, previous?.baseline)
    const changes = changesSince(baseline, undefined, present.values.values())
    return { baseline, notes: undefined, changes, escapedBefore: 0, ...reasons }
  }
  if (!previous) return startAgain(reasonsOf([]))

  const { baseline } = previous
  const { notes, revoked } = compacted ? { notes: undefined, revoked: [] } : withoutRevoked(previous, present)
  const inBaseline = revokedAmong(baseline.values, previous, present)
  if (inBaseline.length > 0) return startAgain(reasonsOf(inBaseline))

  const changes = changesSince(baseline, notes, present.values.values())
  const neverNoted = changes
    .filter(({ value }) => value.section.onChange === "rewrite" && !isUntrusted(value))
    .map(({ value }): Revoked => ({ section: value.section.name, cause: "on-change" }))
  if (neverNoted.length > 0) return startAgain(reasonsOf(neverNoted))

  const texts = changes.map(({ value }) => value.text)
  if (takenSuffixes(surroundings, texts, escapedBefore).has(baseline.tagSuffix)) {
    return startAgain({ cause: "forged-tag", rewritten: [] })
  }
  return { baseline, notes, changes, escapedBefore, ...reasonsOf(revoked) }
}
