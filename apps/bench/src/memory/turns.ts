import { race, type Step } from "../measure.ts"
import { type Contender, effectApi, join, lruCache, promiseApi } from "./contenders.ts"

let fresh = 0

function rotation(sessions: number): () => string {
  const users = Array.from({ length: sessions }, (_, index) => `user-${index}`)
  let next = 0
  return () => users[next++ % sessions] as string
}

const nextTurn = (contender: Contender, user: string): unknown => contender.turn(user)

export const turns: Record<string, { volatile: number; step(contender: Contender, user: string): unknown }> = {
  warm: { volatile: 0, step: nextTurn },
  "2 volatile": { volatile: 2, step: nextTurn },
  cold: { volatile: 0, step: (contender) => contender.turn(`new-${++fresh}`) },
  "just cleared": {
    volatile: 0,
    step: (contender, user) => contender.clear(user).then(() => contender.turn(user)),
  },
}

/** Median microseconds for a turn of this kind, for each contender. */
async function timeTurns(sections: number, kind: string, sessions: number): Promise<Record<string, number>> {
  const { volatile, step } = turns[kind] as (typeof turns)[string]
  const steps: Record<string, Step> = {}
  for (const [name, make] of Object.entries({ join, lruCache, promiseApi, effectApi })) {
    const contender = make({ sections, volatile })
    const next = rotation(sessions)
    for (let left = sessions * 3; left > 0; left--) await contender.turn(next())
    steps[name] = () => step(contender, next())
  }
  return race(steps, { millis: 100, rounds: 11 })
}

if (import.meta.main) {
  const [sections, kind = "", sessions] = process.argv.slice(2)
  console.log(JSON.stringify(await timeTurns(Number(sections), kind, Number(sessions))))
}
