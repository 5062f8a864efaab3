import { appendFileSync } from "node:fs"
import { parseArgs } from "node:util"
import { figure, median, printTable } from "./measure.ts"
import { soak } from "./soak/run.ts"

// node apps/bench/src/soak.ts [--turns 250000] [--seed 1] [--evidence FILE]
// With --evidence, the requests behind each problem go to that file and the run goes on for longer. SIGTERM ends it early.

const { values } = parseArgs({
  options: {
    turns: { type: "string", default: "250000" },
    seed: { type: "string", default: "1" },
    evidence: { type: "string" },
  },
})
const [turns, seed] = [Number(values.turns), Number(values.seed)]
if (!(turns >= 1 && Number.isInteger(seed))) throw new Error("--turns and --seed take whole numbers.")

const stop = new AbortController()
process.once("SIGTERM", () => stop.abort())
const file = values.evidence
const { counts, problems, heap, cacheRead } = await soak({
  ...{ turns, seed, faultEvery: 2000, signal: stop.signal, execArgv: process.execArgv },
  ...(file && {
    maxProblems: 1000,
    onProblem: (problem, evidence) => appendFileSync(file, `${JSON.stringify({ problem, ...evidence })}\n`),
  }),
})
// The first quarter fills the caches and compiles the code.
const quarter = heap.length >> 2
const growth = median(heap.slice(-quarter)) / median(heap.slice(quarter, 2 * quarter))
const failures = growth > 1.15 ? [...problems, "The heap did not level off."] : problems

printTable(
  `Soak, seed ${seed}`,
  ["Measure", "Result"],
  [
    ...Object.entries(counts)
      .map(([what, count]) => [what, count.toLocaleString("en-US")])
      .sort(),
    ["input read from the simulated cache", `${figure(cacheRead * 100)}%`],
    ["one worker's heap through the run, MB", heap.map((bytes) => figure(bytes / 1e6)).join(" ")],
    ["its last quarter against its second", `${figure(growth)}×`],
    ["problems", String(problems.length)],
  ],
)
for (const failure of failures) console.error(failure)
if (failures.length > 0) process.exitCode = 1
