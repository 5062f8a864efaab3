import { costUsd, modelFor } from "warmline"
import type { SimulatedCall } from "warmline/testing"

type Usage = SimulatedCall["usage"]

/** One kind of chat's simulated input bill, against the cheapest way to write its requests by hand. */
export interface Bill {
  readonly kind: string
  readonly requests: number
  readonly ratio: number
}

/** A kind with fewer requests is not judged: a few events more or less would decide its ratio. */
const enoughRequests = 300

export class Bills {
  /** By kind, the number of requests and then warmline's bill and each way's. */
  readonly #sums = new Map<string, { requests: number; readonly usd: number[] }>()

  add(app: string, model: string, warmline: Usage, byHand: readonly Usage[]): void {
    const kind = `${app}, ${model}`
    const sums = this.#sums.get(kind) ?? { requests: 0, usd: [] }
    this.#sums.set(kind, sums)
    sums.requests++
    for (const [at, usage] of [warmline, ...byHand].entries()) {
      sums.usd[at] = (sums.usd[at] ?? 0) + (costUsd(modelFor(model), { ...usage, output: 0 }) as number)
    }
  }

  list(): Bill[] {
    return [...this.#sums]
      .map(
        ([
          kind,
          {
            requests,
            usd: [warmline = 0, ...byHand],
          },
        ]) => ({ kind, requests, ratio: warmline / Math.min(...byHand) }),
      )
      .sort((a, b) => a.kind.localeCompare(b.kind))
  }
}

export function judgeBills(bills: readonly Bill[]): string[] {
  return bills
    .filter(({ requests, ratio }) => requests >= enoughRequests && ratio > 1.1)
    .map(({ kind, ratio }) => `dearer than by hand: ${ratio.toFixed(3)} times, for ${kind}`)
}
