import type { DurationInput } from "@warmline/errors"
import type { Layer, Placement, Source } from "@warmline/layout"
import type * as Effect from "effect/Effect"

export type Primitive = string | number | boolean | bigint | null

/** `T` itself if it is made of primitives, arrays and plain objects alone. */
type Plain<T> = T extends Primitive | undefined
  ? T
  : T extends (...args: never) => unknown
    ? never
    : T extends ReadonlyArray<infer Item>
      ? ReadonlyArray<Plain<Item>>
      : T extends object
        ? { readonly [Key in keyof T]: Plain<T[Key]> }
        : never

/** The keys of a context that a section can use. One that may be undefined is written with a `?` after it. */
export type UsableKey<Ctx> = {
  [Key in keyof Ctx & string]-?: [Ctx[Key]] extends [Plain<Ctx[Key]>] ? Key | `${Key}?` : never
}[keyof Ctx & string]

type AnyKey<Ctx> = keyof Ctx | `${keyof Ctx & string}?`

export interface ComputeTools {
  /** Aborted when the compute runs out of time, or when nobody waits for it any more. */
  readonly signal: AbortSignal
  /** The registry's clock, in epoch milliseconds. */
  readonly now: () => number
}

/** Null or blank leaves the section out. */
export type Computed<R = never> = string | null | PromiseLike<string | null> | Effect.Effect<string | null, unknown, R>

type Input<Ctx, Key extends AnyKey<Ctx>> = {
  readonly [K in Key as K extends `${infer Name}?` ? Name : K]: K extends `${infer Name}?`
    ? Ctx[Name & keyof Ctx] | undefined
    : Exclude<Ctx[K & keyof Ctx], undefined>
}
type Blank<Text> = Text extends "" ? true : Text extends `${" " | "\n" | "\t"}${infer Rest}` ? Blank<Rest> : false

interface Common {
  /** Unique in its registry. */
  readonly name: string
  /** Default `"context"`. */
  readonly layer?: Layer
  /** The place within the layer. Default 0; ties go by name. */
  readonly order?: number
  /** A higher integer makes live sessions compute the section again at once. */
  readonly version?: number
  /** Events that reset the section, besides clear and compact. */
  readonly refreshOn?: readonly string[]
  /** An age that resets the section. */
  readonly maxAge?: DurationInput
  /**
   * By default a change is sent as a note, and the old text may stay unless it was for other `uses` values. With
   * `"append"` it may stay even then. With `"rewrite"` it always goes, which breaks the cache.
   */
  readonly onChange?: "append" | "rewrite"
  /** The wording of a note, so that a large section need not be sent whole. Null sends it whole. */
  readonly describeChange?: (previous: string, current: string) => string | null
  /** `"user"` keeps retrieved or untrusted text out of the system prompt and out of system messages. */
  readonly placement?: Placement
  /** Who wrote the text. The prompt labels it, and states the order of authority once. */
  readonly source?: Source
}

interface Fixed {
  readonly text: string | null
  readonly shared?: true
  readonly compute?: never
  readonly uses?: never
  readonly cacheBreak?: never
}

interface Dynamic<Ctx, Key extends AnyKey<Ctx>, R> {
  /** The context keys that `compute` receives. A changed value recomputes. `"locale?"` may be undefined. */
  readonly uses?: readonly Key[]
  readonly compute: (input: Input<Ctx, Key>, tools: ComputeTools) => Computed<R>
  /** Default 10 seconds. */
  readonly timeout?: DurationInput
  /** What a throw or a time-out does: fail the turn (default), keep the last good value, or omit the section. */
  readonly onError?: "fail" | "keep" | "omit"
  readonly text?: never
}

interface Memoized {
  /** Lets new sessions with equal `uses` values adopt the value. */
  readonly shared?: boolean
  /** For how long they may. Default 5 minutes. */
  readonly shareFor?: DurationInput
  readonly cacheBreak?: never
}

interface Volatile<Reason> {
  /** Why this must be computed on every turn. The audit quotes it. */
  readonly cacheBreak: Reason & (Blank<Reason> extends true ? never : string)
  readonly shared?: false
}

/** A named piece of the prompt. `R` is the services that its compute requires. */
export type Section<
  Ctx = object,
  Key extends AnyKey<Ctx> = keyof Ctx,
  Reason extends string = string,
  R = never,
> = Common & (Fixed | (Dynamic<Ctx, Key, R> & (Memoized | Volatile<Reason>)))
