export { type EffectPrepareOptions, prepare } from "./effect-prepare.ts"
export type { ObserveOptions } from "./observer.ts"
export type { WarmOptions } from "./options.ts"
export type { PreparedEffect } from "./prepare.ts"
