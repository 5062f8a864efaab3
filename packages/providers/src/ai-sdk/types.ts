import type { LanguageModelMiddleware } from "ai"

// `ai` does not export the types that a middleware works with, and its provider package may not be installed by name.

type Wrapping = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0]

export type LanguageModel = Wrapping["model"]
export type Params = Wrapping["params"]
export type Tool = NonNullable<Params["tools"]>[number]
export type Generated = Awaited<ReturnType<Wrapping["doGenerate"]>>
export type StreamPart =
  Awaited<ReturnType<Wrapping["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never

export type Options = Readonly<Record<string, Readonly<Record<string, unknown>> | undefined>>

/** Anything that can have provider options. */
export interface Holder {
  readonly providerOptions?: Options | undefined
}

/** The few fields of a message's part that bear on caching. */
export interface Part extends Holder {
  readonly type: string
  readonly text?: string
  readonly kind?: string
  readonly mediaType?: string
  readonly toolCallId?: string
  readonly toolName?: string
  readonly input?: unknown
  readonly providerExecuted?: boolean
  readonly output?: Holder & { readonly type: string; readonly value?: unknown; readonly reason?: string }
}

export interface Message extends Holder {
  readonly role: string
  readonly content: string | readonly Part[]
}
