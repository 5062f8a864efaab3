import { parseArgs } from "node:util"
import { figure, median, printTable } from "./measure.ts"
import { soak } from "./soak/run.ts"

// node apps/bench/src/soak.ts [--turns 100000] [--seed 1]

const { values } = parseArgs({
  options: { turns: { type: "string", default: "100000" }, seed: { type: "string", default: "1" } },
})
const [turns, seed] = [Number(values.turns), Number(values.seed)]
if (!(turns >= 1 && Number.isInteger(seed))) throw new Error("--turns and --seed take whole numbers.")

const { counts, problems, heap, cacheRead } = await soak({ turns, seed, faultEvery: 2000, execArgv: process.execArgv })
// The first quarter fills the caches and compiles the code.
const growth = median(heap.slice(15)) / median(heap.slice(5, 10))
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
    ["stale, foreign, flapping or refused", String(problems.length)],
  ],
)
for (const failure of failures) console.error(failure)
if (failures.length > 0) process.exitCode = 1
