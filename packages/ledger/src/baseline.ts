import { digest, noteSuffixesIn, tagSuffix } from "@warmline/layout"
import { asTold, byName, isUntrusted } from "./changes.ts"
import type { BaselineItem } from "./items.ts"
import type { Ledger } from "./ledger.ts"
import type { LedgerMessage, PlannerInput } from "./planner-input.ts"
import type { CurrentValue, Present } from "./revoke.ts"
import { baselineBlocks } from "./wording.ts"

/** The tag suffixes that real notes cannot use, since the request or one of `texts` would then pass for a note. */
export function takenSuffixes(
  { history, noteSuffixes }: PlannerInput,
  texts: ReadonlyArray<string | null>,
  escapedBefore = 0,
): Set<string> {
  const taken = new Set([...noteSuffixes, ...texts.flatMap((text) => noteSuffixesIn(text ?? ""))])
  for (let index = 0; index < history.length; index++) {
    const { role, noteSuffixes } = history[index] as LedgerMessage
    if (!noteSuffixes || (index < escapedBefore && role === "user")) continue
    for (const suffix of noteSuffixes) taken.add(suffix)
  }
  return taken
}

/**
 * A baseline of the current values, without those that are better told in a note. Equal values give equal bytes on every
 * worker, so a lost ledger need not cost the provider's cache.
 */
export function newBaseline(
  ledger: Ledger,
  input: PlannerInput,
  replaces: BaselineItem | undefined,
  isLeftOut: (value: CurrentValue) => boolean,
): BaselineItem {
  const current = [...input.present.values.values()]
  const values = current.filter((value) => value.text !== null && !isUntrusted(value) && !isLeftOut(value)).sort(byName)
  const taken = takenSuffixes(
    input,
    current.map(({ text }) => text),
  )
  const seed = values.map((value) => value.digest).join()
  const usual = replaces?.tagSuffix || tagSuffix(seed, () => false)
  // Whoever has learnt the usual suffix cannot work out the next, which depends on the whole history.
  const salted = (): string => tagSuffix(seed + input.history.at(-1)?.history, (suffix) => taken.has(suffix))
  const suffix = taken.has(usual) ? salted() : usual
  const blocks = baselineBlocks(values, suffix).map(input.share)
  const settings = values.map(({ section, inputs }) => [inputs, section.onChange, section.reason === undefined])
  const id = digest(JSON.stringify([blocks.map((block) => block.digest), settings]))
  return ledger.baseline(id) ?? { type: "baseline", id, blocks, values: values.map(asTold), tagSuffix: suffix }
}

/** Lays an incomplete baseline out again, with current values in place of lost ones, if that gives the same blocks. */
export function completeBaseline(
  { isIncomplete: _, ...baseline }: BaselineItem,
  present: Present,
): BaselineItem | undefined {
  const values = baseline.values.map((value) => {
    const current = present.values.get(value.section.name)
    return value.text === null && current?.digest === value.digest ? { ...value, text: current.text } : value
  })
  if (values.some(({ text }) => text === null)) return undefined
  const blocks = baselineBlocks(values, baseline.tagSuffix)
  const isSame = blocks.every((block, at) => block.digest === baseline.blocks[at]?.digest)
  return isSame ? { ...baseline, blocks, values } : undefined
}
