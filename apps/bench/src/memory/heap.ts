import { setTimeout } from "node:timers/promises"
import { lruCache, promiseApi } from "./contenders.ts"

const contenders = { lruCache, promiseApi }

// Run in a process of its own, with --expose-gc. Prints the bytes kept and the milliseconds taken.
const [name, sessions, sections] = process.argv.slice(2) as [keyof typeof contenders, string, string]

function used(): number {
  globalThis.gc?.()
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

const before = used()
const contender = contenders[name]({ sections: Number(sections), volatile: 0 })
const start = performance.now()
for (let round = 0; round < 3; round++) {
  for (let user = 0; user < Number(sessions); user++) await contender.turn(`user-${user}`)
}
const millis = performance.now() - start
await setTimeout(100)
console.log(JSON.stringify({ bytes: used() - before, millis }))
await contender.turn("still in use")
