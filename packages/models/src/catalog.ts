// The prices in `@pydantic/genai-prices`. It is a megabyte of code, so it is loaded when the first price is asked for.
import type * as Catalog from "@pydantic/genai-prices"
import type { Rates } from "./cost.ts"
import { baseModelId } from "./family.ts"

let catalog: typeof Catalog | undefined
let hasTriedRequire = false
let importing: Promise<void> | undefined

/** Node can load a package without waiting. In a bundle there is nothing to find, and `loadPrices` has to. */
function loadedCatalog(): typeof Catalog | undefined {
  if (catalog || hasTriedRequire) return catalog
  hasTriedRequire = true
  try {
    catalog = process.getBuiltinModule("node:module").createRequire(import.meta.url)("@pydantic/genai-prices")
  } catch {
    // warmline's own table still has the current models.
  }
  return catalog
}

/** Makes the catalog's prices available to synchronous code. It gives a promise only if there is need to wait, and never fails. */
export function loadPrices(): Promise<void> | undefined {
  if (loadedCatalog()) return undefined
  importing ??= import("@pydantic/genai-prices").then(
    (imported) => {
      catalog = imported
    },
    () => {},
  )
  return importing
}

/** What sets one call's price apart from another's to the same model. */
export interface PriceConditions {
  /** In epoch milliseconds. By default now. */
  readonly time?: number | undefined
  /** A service tier, such as `flex` or `batch`. */
  readonly tier?: string | undefined
}

type Listed = Catalog.ModelPrice[string]

function baseOf(price: Listed): number | undefined {
  return typeof price === "object" ? price.base : price
}

function ratesOf(listed: Catalog.ModelPrice, writeLong: number): Rates | undefined {
  const input = baseOf(listed.input_mtok)
  const output = baseOf(listed.output_mtok) ?? 0
  if (input === undefined) return undefined
  const [longInput, longOutput] = [listed.input_mtok, listed.output_mtok].map((price) =>
    typeof price === "object" ? price.tiers.at(-1) : undefined,
  )
  const long = longInput && { above: longInput.start, input: longInput.price, output: longOutput?.price ?? output }
  const multiple = (price: Listed, otherwise: number): number =>
    price === undefined || input === 0 ? otherwise : Number(((baseOf(price) as number) / input).toPrecision(12))
  return {
    price: { input, output, ...(long && { long }) },
    read: multiple(listed.cache_read_mtok, 1),
    write: multiple(listed.cache_write_mtok, 1),
    writeLong: multiple(listed.cache_write_1h_mtok, listed.cache_write_mtok === undefined ? 1 : writeLong),
  }
}

/** The ids and sellers to look a model up by, best first. A gateway charges what the maker does, where that is known. */
function lookups(id: string): Array<readonly [id: string, providerId?: string]> {
  const last = id.slice(id.lastIndexOf("/") + 1)
  if (last.includes("claude")) return [[baseModelId(id)], [last]]
  const onBedrock = /^[a-z-]+\.[a-z]/.test(last)
  return [onBedrock ? [last, "aws"] : [last], [baseModelId(id)], ...(last === id ? [] : [[id, "openrouter"] as const])]
}

/** `writeLong` stands in where the catalog has a price for writes but none for the long lifetime. */
export function catalogRates(id: string, { time, tier }: PriceConditions, writeLong: number): Rates | undefined {
  const date = new Date(time ?? Number.NaN)
  const options = {
    ...(!Number.isNaN(date.getTime()) && { timestamp: date }),
    ...(tier !== undefined && { priceContext: { service_tier: tier } }),
  }
  for (const [name, providerId] of lookups(id)) {
    const found = loadedCatalog()?.calcPrice({}, name, providerId ? { ...options, providerId } : options)
    if (found) return ratesOf(found.model_price, writeLong)
  }
  return undefined
}
