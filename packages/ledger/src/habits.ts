// What the planner learns about a registry: for each kind of event, how often it was possible and how often it came.
// These are plain sums, so that every worker can add to them in the store.

export type Counts = Readonly<Record<string, number>>

/** Past this many trials each new one takes the place of an average old one, so the counts follow a change in traffic. */
const remembered = 500

/** How likely an event of this kind is. `prior` counts as much as `weight` trials. */
export function chanceOf(counts: Counts, kind: string, prior: number, weight: number): number {
  const trials = counts[`${kind} trials`] ?? 0
  const hits = Math.min(counts[`${kind} hits`] ?? 0, trials)
  return (hits + prior * weight) / (trials + weight)
}

/** What to add to the counts when an event has become possible. */
export function trial(counts: Counts, kind: string): Counts {
  if ((counts[`${kind} trials`] ?? 0) < remembered) return { [`${kind} trials`]: 1 }
  return { [`${kind} hits`]: -(counts[`${kind} hits`] ?? 0) / remembered }
}

/** What to add when it has come. */
export function hit(kind: string): Counts {
  return { [`${kind} hits`]: 1 }
}

export function addCounts(...parts: ReadonlyArray<Counts | undefined>): Counts {
  const sums: Record<string, number> = {}
  for (const part of parts) for (const name in part) sums[name] = (sums[name] ?? 0) + (part[name] as number)
  return sums
}
