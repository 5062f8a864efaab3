import { type Model, table, unknownModel } from "./table.ts"

/** Corrections and additions to the model table, by model id. */
export type ModelOverrides = Readonly<Record<string, Partial<Model>>>

/** Strips what platforms add to an id: `us.anthropic.claude-opus-4-8-20260101-v1:0` is `claude-opus-4-8`. */
export function baseModelId(id: string): string {
  return id
    .replace(/^.*\//, "")
    .replace(/^(?:[a-z-]+\.)?anthropic\./, "")
    .replace(/^(claude-\w+-\d+)\./, "$1-")
    .replace(/(?:[-@]\d{8}|-\d{4}-\d\d-\d\d|-latest)?(?:-v\d+(?::\d+)?)?(?:\[1m\])?$/, "")
}

function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined
}

/** Whether the table or the overrides list this model. */
export function isKnownModel(id: string, overrides?: ModelOverrides): boolean {
  const base = baseModelId(id)
  return (own(table, base) ?? own(overrides, id) ?? own(overrides, base)) !== undefined
}

/** What is known of a model. One that is not listed gets safe defaults and no price. */
export function modelFor(id: string, overrides?: ModelOverrides): Model {
  const base = Object.hasOwn(table, id) ? id : baseModelId(id)
  const listed = own(table, base) ?? unknownModel
  const override = own(overrides, id) ?? own(overrides, base)
  return override ? { ...listed, ...override } : listed
}
