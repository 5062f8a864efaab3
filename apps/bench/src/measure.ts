/** One operation. It returns something made from its result, so that no work can be skipped. */
export type Step = () => unknown

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN
}

/** Runs the contenders in turn, round after round, and gives each one's median. The first round only warms up. */
export async function interleave<Name extends string>(
  contenders: Record<Name, () => number | Promise<number>>,
  rounds = 7,
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[]
  const samples = names.map((): number[] => [])
  for (let round = 0; round <= rounds; round++) {
    for (const [index, name] of names.entries()) {
      const sample = await contenders[name]()
      if (round > 0) samples[index]?.push(sample)
    }
  }
  return Object.fromEntries(names.map((name, index) => [name, median(samples[index] ?? [])])) as Record<Name, number>
}

/** The microseconds of CPU time that this process spends on an action. Other work on the machine adds little to it. */
export async function cpuMicros(action: () => unknown): Promise<number> {
  const before = process.cpuUsage()
  await action()
  const { user, system } = process.cpuUsage(before)
  return user + system
}

/** Microseconds per step, with `concurrency` steps in flight for about `millis`. */
export async function timeStep(step: Step, millis = 60, concurrency = 1): Promise<number> {
  const start = performance.now()
  let steps = 0
  const loop = async (): Promise<void> => {
    for (let batch = 1; performance.now() - start < millis; batch = Math.min(batch + 1, 16)) {
      for (let left = batch; left > 0; left--, steps++) await step()
    }
  }
  await Promise.all(Array.from({ length: concurrency }, loop))
  return ((performance.now() - start) * 1000) / steps
}

/** The same in CPU time, one step at a time, over about `millis` of it. */
async function timeStepByCpu(step: Step, millis: number): Promise<number> {
  let [micros, steps] = [0, 0]
  for (let batch = 1; micros < millis * 1000; steps += batch, batch *= 2) {
    micros += await cpuMicros(async () => {
      for (let left = batch; left > 0; left--) await step()
    })
  }
  return micros / steps
}

/** Median microseconds per step for each contender, interleaved. On a busy machine, set WARMLINE_BENCH_CLOCK=cpu. */
export function race<Name extends string>(
  steps: Record<Name, Step>,
  { millis = 60, concurrency = 1, rounds = 7 } = {},
): Promise<Record<Name, number>> {
  const byCpu = process.env.WARMLINE_BENCH_CLOCK === "cpu"
  const time = (step: Step): Promise<number> =>
    byCpu ? timeStepByCpu(step, millis) : timeStep(step, millis, concurrency)
  const timers = Object.entries<Step>(steps).map(([name, step]) => [name, () => time(step)])
  return interleave<Name>(Object.fromEntries(timers), rounds)
}

export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString("en-US") : value.toPrecision(3)
}

/** Prints a Markdown table under a heading. */
export function printTable(
  title: string,
  head: readonly string[],
  rows: ReadonlyArray<ReadonlyArray<string | number>>,
): void {
  const lines = [head, head.map(() => "---"), ...rows].map(
    (row) => `| ${row.map((cell) => (typeof cell === "number" ? figure(cell) : cell)).join(" | ")} |`,
  )
  console.log(`\n### ${title}\n\n${lines.join("\n")}`)
}
