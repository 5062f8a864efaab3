import { baseModelId, lineageOf } from "./family.ts"
import { type Model, table, unknownModel } from "./table.ts"

/** Corrections and additions to the model table, by model id. */
export type ModelOverrides = Readonly<Record<string, Partial<Model>>>

function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined
}

/** What the app has said of this model. */
export function overrideFor(id: string, overrides: ModelOverrides | undefined): Partial<Model> | undefined {
  return overrides && (own(overrides, id) ?? own(overrides, baseModelId(id)))
}

/** Whether the table or the overrides list this model. */
export function isKnownModel(id: string, overrides?: ModelOverrides): boolean {
  return (own(table, baseModelId(id)) ?? overrideFor(id, overrides)) !== undefined
}

const newestFirst = Object.entries(table)
  .map(([id, model]) => ({ ...lineageOf(id), model }))
  .filter(({ version }) => version > 0)
  .sort((a, b) => b.version - a.version)

/** A model that is not listed takes after the newest of its family, and of its tier, that is no newer than itself. */
function unlisted(id: string): Model {
  const { family, version, tier } = lineageOf(id)
  const earlier = newestFirst.filter((other) => other.family === family && other.version <= version)
  // Claude's tiers gained their features at different versions.
  const hasTier = family === "claude" && newestFirst.some((other) => other.tier === tier)
  const relative = earlier.find((other) => !hasTier || other.tier === tier)
  if (relative) return { ...relative.model, price: null }
  // Any id that names no maker, or no version of Claude, may stand for the newest Claude.
  return { ...unknownModel, bindsThinking: family === "unknown" || (family === "claude" && version === 0) }
}

/** What is known of a model. One that is not listed has no price. */
export function modelFor(id: string, overrides?: ModelOverrides): Model {
  const listed = own(table, id) ?? own(table, baseModelId(id)) ?? unlisted(id)
  const override = overrideFor(id, overrides)
  return override ? { ...listed, ...override } : listed
}
