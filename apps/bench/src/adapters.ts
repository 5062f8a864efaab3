// What each adapter adds to a call in CPU time, as a multiple of one JSON.stringify of the request.
// An argument picks the adapters whose names contain it, and a second one leaves out histories of more bytes.
import { createRegistry, memoryStore, type Registry, type Store } from "warmline"
import { type Contender, contenders, reply } from "./adapters/contenders.ts"
import { contents, grains, history, type Turn } from "./adapters/histories.ts"
import { cpuMicros, interleave, median, printTable } from "./measure.ts"

const sizes = [
  { label: "10 KB", bytes: 10_000, rounds: 25 },
  { label: "400 KB", bytes: 400_000, rounds: 9 },
  { label: "4 MB", bytes: 4_000_000, rounds: 3 },
].filter(({ bytes }) => bytes <= Number(process.argv[3] ?? Number.POSITIVE_INFINITY))

function worker(store: Store): Registry<object> {
  const registry = createRegistry<object>({ name: "bench", store })
  for (let index = 0; index < 10; index++) {
    registry.register({ name: `rule-${index}`, text: `Follow rule ${index} with care. `.repeat(30) })
  }
  registry.register({ name: "memory", compute: () => "Prefers short answers." })
  return registry
}

/**
 * Times the second call of a conversation, on the worker that made the first and on another. The request is parsed
 * anew for each call, as a server's is, so that no string can be known by its address.
 */
async function measure({ request, call, plain }: Contender, turns: readonly Turn[], rounds: number) {
  const store = memoryStore()
  const [first, other] = [worker(store), worker(store)]
  const previous = JSON.stringify(request(turns))
  const next = JSON.stringify(request([...turns, { role: "assistant", text: reply }, { role: "user", text: "Go on." }]))
  const timed = (action: (request: never) => unknown): Promise<number> => {
    const parsed = JSON.parse(next) as never
    return cpuMicros(() => action(parsed))
  }
  let sessions = 0
  const secondCall = async (registry: Registry<object>): Promise<number> => {
    const id = `chat-${sessions++}`
    await call(first.session(id), JSON.parse(previous) as never)
    const time = await timed((parsed) => call(registry.session(id), parsed))
    for (const each of [first, other]) await each.session(id).end()
    return time
  }
  const times = await interleave(
    {
      stringify: () => timed((parsed) => JSON.stringify(parsed)),
      sdk: () => (plain ? timed(plain) : 0),
      seen: () => secondCall(first),
      unseen: () => secondCall(other),
    },
    rounds,
  )
  await Promise.all([first.close(), other.close()])
  return { stringify: times.stringify, seen: times.seen - times.sdk, unseen: times.unseen - times.sdk }
}

const summary: Array<Array<string | number>> = []
for (const [name, contender] of Object.entries(contenders)) {
  if (!name.includes(process.argv[2] ?? "")) continue
  await measure(contender, history(10_000, "images", "many small"), 300)
  const rows: Array<Array<string | number>> = []
  const all: Array<{ bytes: number; seen: number; unseen: number }> = []
  for (const content of contents) {
    for (const grain of grains) {
      let smaller: { bytes: number; seen: number; unseen: number } | undefined
      for (const { label, bytes, rounds } of sizes) {
        const { stringify, seen, unseen } = await measure(contender, history(bytes, content, grain), rounds)
        const growth = smaller?.bytes === bytes / 10 ? [seen / smaller.seen, unseen / smaller.unseen] : ["", ""]
        rows.push([`${label}, ${content}, ${grain}`, stringify, seen / stringify, unseen / stringify, ...growth])
        smaller = { bytes, seen, unseen }
        all.push(smaller)
      }
    }
  }
  const head = [
    "History",
    "Stringify, µs",
    "Seen ÷ stringify",
    "Unseen ÷ stringify",
    "Seen ÷ 400 KB",
    "Unseen ÷ 400 KB",
  ]
  printTable(name, head, rows)
  const millis = (size: number, worker: "seen" | "unseen"): number =>
    median(all.filter(({ bytes }) => bytes === size).map((times) => times[worker])) / 1000
  summary.push([name, ...sizes.flatMap(({ bytes }) => [millis(bytes, "seen"), millis(bytes, "unseen")])])
}
printTable(
  "Milliseconds added to a call: the median of the six kinds of history",
  ["Adapter", ...sizes.flatMap(({ label }) => [label, `${label}, new worker`])],
  summary,
)
