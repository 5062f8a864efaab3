import { type AuditedCall, costOf, writePremium } from "./audited-call.ts"
import type { Advice, Break, Report } from "./findings.ts"
import { type Loss, priceOf, withHit } from "./loss.ts"
import type { LifetimeSavings } from "./ttl-bills.ts"
import { adviceTexts, describePlace, isLargeTrim } from "./wording.ts"

/** The most names that `where` holds. */
const mostPlaces = 10
/** Advice that answers no waste is given only if it saves this share of the bill. */
const leastShare = 0.01

/** A sum of the known parts, which is null only if none is known. */
function addKnown(sum: number | null, amount: number | null): number | null {
  return amount === null ? sum : (sum ?? 0) + amount
}

function placeOf({ cause, section, at, alsoChanged }: Break): string | undefined {
  // Where several tools changed, the first is no more to blame than the rest.
  if (cause === "history" || cause === "baseline" || (cause === "tools" && alsoChanged)) return undefined
  return section ?? at?.name ?? (at && describePlace(at))
}

/** What the call would have saved had `found` been mended, with `rescued` more tokens read. */
function replay(found: Break, rescued: number, call: AuditedCall, previous: AuditedCall | undefined): number | null {
  if (found.cause === "unknown" || found.cause === "below-minimum") return null
  if (found.cause === "baseline" && !found.rewriteCause) return 0
  if (found.change === "dropped" && previous) {
    if (isLargeTrim(call, previous)) return 0
    // Trimming to half in one step still writes one token again for each that it drops.
    const dropped = Math.max(0, previous.cachedTokens - call.usage.read - call.lostTokens)
    return priceOf(call, { why: found, tokens: Math.max(0, rescued - dropped) })
  }
  const saved = rescued > 0 ? priceOf(call, { why: found, tokens: rescued }) : found.costUsd && 0
  // With a marker, the call that first sent these tokens would have paid to write them.
  const isFirstWrite = found.cause === "no-marker" && previous?.lostTokens === 0
  return saved && isFirstWrite ? saved - (writePremium(call, rescued) ?? 0) : saved
}

/** Replays each call as if one piece of advice had been followed, and ranks the advice by what that saves. */
export class Adviser {
  readonly #rows = new Map<string, Advice>()
  /** How much more the calls after a change of model would have cost on the model that came before it. */
  #withoutModelChanges = 0

  /** `breaks` holds one break for each of the loss's shares, in the same order. */
  addLoss(call: AuditedCall, previous: AuditedCall | undefined, loss: Loss, breaks: readonly Break[]): void {
    for (const [index, found] of breaks.entries()) {
      // Mending one cause saves only the tokens before the first cause that needs another remedy.
      const other = loss.shares?.find((_, at) => breaks[at]?.fix !== found.fix)
      const rescued = index === 0 ? (other?.tokensBefore ?? loss.tokens) : 0
      if (!found.expected) this.addBreak(found, replay(found, rescued, call, previous))
    }
  }

  addBreak(found: Break, savedUsd: number | null): void {
    const { cause, fix, costUsd } = found
    const sum = this.#rows.get(fix) ?? { cause, fix, where: [], breaks: 0, wasteUsd: null, savedUsd: null }
    const place = sum.where.length < mostPlaces ? placeOf(found) : undefined
    this.#rows.set(fix, {
      ...sum,
      where: place === undefined || sum.where.includes(place) ? sum.where : [...sum.where, place],
      breaks: sum.breaks + 1,
      wasteUsd: addKnown(sum.wasteUsd, costUsd),
      savedUsd: addKnown(sum.savedUsd, savedUsd),
    })
  }

  addCall(call: AuditedCall): void {
    if (!call.earlierModel) return
    const usage = withHit(call.usage, call.lostTokens)
    const [kept, changed] = [costOf({ ...call, modelInfo: call.earlierModel }, usage), costOf(call, usage)]
    if (kept !== null && changed !== null) this.#withoutModelChanges += kept - changed
  }

  /** The most saved first, and among equals the most wasted. */
  rank(
    report: Pick<Report, "deadText" | "unreadWrites" | "stranded" | "priced">,
    lifetimes: LifetimeSavings,
  ): Advice[] {
    const rows = [
      ...Array.from(this.#rows.values(), (row) => this.#settle(row, lifetimes)),
      ...adviceBesideBreaks(report, lifetimes),
    ]
    return rows.sort(
      (a, b) => (b.savedUsd ?? 0) - (a.savedUsd ?? 0) || (b.wasteUsd ?? 0) - (a.wasteUsd ?? 0) || b.breaks - a.breaks,
    )
  }

  /** Takes in what a remedy costs on other calls, and withdraws one that would have raised the bill. */
  #settle(row: Advice, { hour, keepAlive }: LifetimeSavings): Advice {
    if (row.savedUsd === null) return row
    if (row.cause === "expired") {
      const savedUsd = Math.max(hour, keepAlive.savedUsd, 0)
      if (savedUsd === 0) return { ...row, savedUsd, fix: adviceTexts.acceptExpiry }
      return { ...row, savedUsd, fix: savedUsd === hour ? adviceTexts.hour : adviceTexts.keepAlive(keepAlive.minutes) }
    }
    const savedUsd = row.savedUsd - (row.cause === "model" ? this.#withoutModelChanges : 0)
    if (savedUsd >= 0) return { ...row, savedUsd }
    return { ...row, savedUsd: 0, fix: row.cause === "model" ? adviceTexts.acceptModelChange : adviceTexts.accept }
  }
}

function adviceBesideBreaks(
  { deadText, unreadWrites, stranded, priced }: Parameters<Adviser["rank"]>[0],
  { fiveMinutes }: LifetimeSavings,
): Advice[] {
  const rows: Advice[] = []
  const add = (cause: keyof typeof fixes, names: string[], wasteUsd: number | null, savedUsd: number | null): void => {
    rows.push({
      cause,
      fix: fixes[cause],
      where: [...new Set(names)].slice(0, mostPlaces),
      breaks: 0,
      wasteUsd,
      savedUsd,
    })
  }
  const fixes = adviceTexts.besideBreaks
  const total = (parts: ReadonlyArray<{ readonly costUsd: number | null }>): number | null =>
    parts.reduce<number | null>((sum, { costUsd }) => addKnown(sum, costUsd), null)
  const deadSections = deadText.flatMap(({ section }) => section ?? [])
  const strandedPlaces = stranded.map(({ section, at }) => section ?? describePlace(at))
  if (deadText.length > 0) add("dead-text", deadSections, total(deadText), total(deadText))
  if (unreadWrites.calls > 0) add("unread-write", [], unreadWrites.costUsd, unreadWrites.premiumUsd)
  if (stranded.length > 0) add("stranded", strandedPlaces, 0, total(stranded))
  if (fiveMinutes > priced.costUsd * leastShare) add("lifetime", [], 0, fiveMinutes)
  return rows
}
