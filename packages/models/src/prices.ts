import { catalogRates } from "./catalog.ts"
import { type Billing, costUsd, type ExtraPass, type Rates, type Usage } from "./cost.ts"
import { lineageOf } from "./family.ts"
import { type ModelOverrides, modelFor, overrideFor } from "./model.ts"
import type { Model } from "./table.ts"

/** What the price of a call depends on. An audit record is one. */
export interface BilledCall {
  readonly model: string
  readonly usage: Usage
  readonly time?: number | undefined
  readonly extra?: readonly ExtraPass[] | undefined
  readonly billing?: Billing | undefined
  /** The prices that the app had given when it made the call, by model id. */
  readonly prices?: Readonly<Record<string, GivenRates>> | undefined
}

export type GivenRates = Partial<Rates>

export interface CallCost {
  /** The sum of the parts that have a price. */
  readonly usd: number
  /** The models of the parts that have none. */
  readonly unpricedModels: readonly string[]
}

const webSearchUsd = 0.01
const fastModeFactor = 2
const regionalFactor = 1.1
/** Some prices change by the time of day, and none more often than this. */
const priceSlotMs = 30 * 60_000
const modelsKept = 1000

/** Claude 4.5 and later cost more on Bedrock wherever the id is not a global one. */
function isRegionalId(id: string): boolean {
  return /(?:^|\/)(?!global\.)(?:[a-z-]+\.)?anthropic\.claude/.test(id) && lineageOf(id).version >= 405
}

function scaled(price: Model["price"], factor: number): Model["price"] {
  if (price === null || factor === 1) return price
  const times = (part: { input: number; output: number }) => ({
    input: part.input * factor,
    output: part.output * factor,
  })
  return { ...times(price), ...(price.long && { long: { ...price.long, ...times(price.long) } }) }
}

function priced(id: string, overrides: ModelOverrides | undefined, call: Partial<BilledCall>): Model {
  const { time, billing: { tier, regional } = {} } = call
  const known = modelFor(id, overrides)
  const given = { ...overrideFor(id, call.prices), ...overrideFor(id, overrides) }
  const isFastClaude = tier === "fast" && id.includes("claude")
  const model = { ...known, ...catalogRates(id, { time, tier }, known.writeLong), ...given }
  // A price that was given for this very id is what it costs there.
  const isRegional = regional || (isRegionalId(id) && given.price === undefined)
  return {
    ...model,
    price: scaled(model.price, (isFastClaude ? fastModeFactor : 1) * (isRegional ? regionalFactor : 1)),
  }
}

/** What is known of a model, with today's price: from `overrides`, else from the catalog, else from the table. */
export function pricedModel(id: string, overrides?: ModelOverrides): Model {
  return priced(id, overrides, {})
}

interface Lookup {
  readonly model: Model
  readonly slot: number
  readonly tier: string | undefined
  readonly regional: true | undefined
  readonly recorded: string | undefined
}

/** Prices calls. It remembers each model's latest price, since the catalog takes longer to search than a call to audit. */
export class PriceList {
  readonly #overrides: ModelOverrides | undefined
  readonly #latest = new Map<string, Lookup>()

  constructor(overrides?: ModelOverrides) {
    this.#overrides = overrides
  }

  /** The model with the prices that held for this call. `id` names another model that had a part in it. */
  modelOf(call: Omit<BilledCall, "usage">, id = call.model): Model {
    const slot = Math.floor((call.time ?? Date.now()) / priceSlotMs)
    const tier = call.billing?.tier
    const regional = call.billing?.regional
    const recorded = call.prices && JSON.stringify(call.prices)
    const known = this.#latest.get(id)
    if (known?.slot === slot && known.tier === tier && known.regional === regional && known.recorded === recorded)
      return known.model
    if (this.#latest.size >= modelsKept) this.#latest.clear()
    const fresh = priced(id, this.#overrides, call)
    // While a price stays the same, so does the object, which every call that is remembered holds on to.
    const model = known && JSON.stringify(known.model) === JSON.stringify(fresh) ? known.model : fresh
    this.#latest.set(id, { model, slot, tier, regional, recorded })
    return model
  }

  /**
   * Each pass is priced by its own model and its own length. A cost that came with the call is preferred, unless the
   * user gave a price, or it is zero for a model that has one, as it is under a subscription.
   */
  costOf(call: BilledCall): CallCost {
    const { passes = [call.usage], statedUsd, webSearches = 0 } = call.billing ?? {}
    if (statedUsd && !this.#hasGivenPrice(call)) return { usd: statedUsd, unpricedModels: [] }
    let usd = webSearches * webSearchUsd
    const unpricedModels: string[] = []
    const add = (pass: Usage, model: Model, id: string): void => {
      const cost = costUsd(model, pass)
      if (cost !== null) usd += cost
      else if (statedUsd === undefined && !unpricedModels.includes(id)) unpricedModels.push(id)
    }
    const own = this.modelOf(call)
    for (const pass of passes) add(pass, own, call.model)
    for (const pass of call.extra ?? []) {
      // Fast mode is a setting of the call's own model.
      const billing = call.billing?.tier === "fast" ? { ...call.billing, tier: undefined } : call.billing
      add(
        pass,
        pass.model === undefined ? own : this.modelOf({ ...call, billing }, pass.model),
        pass.model ?? call.model,
      )
    }
    return { usd, unpricedModels }
  }

  #hasGivenPrice({ model, prices }: BilledCall): boolean {
    return Boolean(overrideFor(model, this.#overrides)?.price ?? overrideFor(model, prices)?.price)
  }
}

/** The user's own prices for the models of a call, for its record to keep. */
export function givenPrices(
  call: Pick<BilledCall, "model" | "extra">,
  overrides: ModelOverrides | undefined,
): BilledCall["prices"] {
  if (!overrides) return undefined
  const entries = [call.model, ...(call.extra ?? []).flatMap((pass) => pass.model ?? [])].flatMap((id) => {
    const { price, read, write, writeLong } = overrideFor(id, overrides) ?? {}
    const given = Object.entries({ price, read, write, writeLong }).filter(([, value]) => value !== undefined)
    return given.length > 0 ? [[id, Object.fromEntries(given)] as const] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
