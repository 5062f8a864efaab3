import { appendFileSync } from "node:fs"
import { parseArgs } from "node:util"
import { figure, median, printTable } from "./measure.ts"
import { soak } from "./soak/run.ts"

// node apps/bench/src/soak.ts [--turns 250000] [--seed 1] [--fault-every 2000] [--evidence FILE]
// With --evidence, the requests behind each problem go to that file and the run goes on for longer. SIGTERM ends it early.

const { values } = parseArgs({
  options: {
    turns: { type: "string", default: "250000" },
    seed: { type: "string", default: "1" },
    "fault-every": { type: "string", default: "2000" },
    evidence: { type: "string" },
  },
})
const [turns, seed, faultEvery] = [Number(values.turns), Number(values.seed), Number(values["fault-every"])]
if (!(turns >= 1 && faultEvery >= 1 && Number.isInteger(seed))) {
  throw new Error("--turns, --seed and --fault-every take whole numbers.")
}

const stop = new AbortController()
process.once("SIGTERM", () => stop.abort())
const file = values.evidence
const started = performance.now()
const { counts, problems, heap, cacheRead, bills } = await soak({
  ...{ turns, seed, faultEvery, signal: stop.signal, execArgv: process.execArgv },
  ...(file && {
    maxProblems: 1000,
    onProblem: (problem, evidence) => appendFileSync(file, `${JSON.stringify({ problem, ...evidence })}\n`),
  }),
})
// The first quarter fills the caches and compiles the code.
const quarter = heap.length >> 2
const growth = median(heap.slice(-quarter)) / median(heap.slice(quarter, 2 * quarter))
// In a short run, the sessions are still growing.
const failures = turns >= 50_000 && growth > 1.15 ? [...problems, "The heap did not level off."] : problems

printTable(
  `Soak, seed ${seed}`,
  ["Measure", "Result"],
  [
    ...Object.entries(counts)
      .map(([what, count]) => [what, count.toLocaleString("en-US")])
      .sort(),
    ["turns a second", figure(((counts.turns ?? 0) * 1000) / (performance.now() - started))],
    ...bills.map(({ kind, requests, ratio }) => [`bill ÷ by hand: ${kind} (${requests} requests)`, ratio.toFixed(3)]),
    ["input read from the simulated cache", `${figure(cacheRead * 100)}%`],
    [
      "one worker's heap through the run, MB",
      heap.flatMap((bytes, at) => (at % 5 === 4 ? figure(bytes / 1e6) : [])).join(" "),
    ],
    ["its last quarter against its second", `${figure(growth)}×`],
    ["problems", String(problems.length)],
  ],
)
for (const failure of failures) console.error(failure)
if (failures.length > 0) process.exitCode = 1
