import type { ModelOverrides, Usage } from "@warmline/models"

export type Json = Readonly<Record<string, unknown>>

/** A content block in Anthropic's shape. Scripted replies use it for every provider. */
export interface ContentBlock extends Json {
  readonly type: string
  readonly text?: string
}

export interface WireMessage extends Json {
  readonly role: string
  readonly content?: string | readonly ContentBlock[]
}

/** A request body, in the shape of the API that received it. */
export interface WireRequest extends Json {
  readonly model: string
  readonly system?: string | readonly ContentBlock[]
  readonly tools?: readonly Json[]
  readonly messages?: readonly WireMessage[]
}

export type Api = "messages" | "count_tokens" | "chat" | "responses" | "converse" | "gemini" | "gemini_count_tokens"

/** Whose address a request went to: the model's maker, Google Cloud's Claude, or Bedrock. */
export type Platform = "direct" | "vertex" | "bedrock"

/** Text, content blocks, or an HTTP error. The simulator adds tool call ids and signatures. */
export type Reply = string | readonly ContentBlock[] | number | { readonly status: number; readonly message?: string }

export interface ReplyInfo {
  readonly api: Api
  /** How many replies were asked for before this one. */
  readonly index: number
  /** The reply will start with a compaction block, whether or not the script gives one. */
  readonly compacting: boolean
}

export interface SimulatorOptions {
  /** The clock, in milliseconds. Default `Date.now`. */
  readonly now?: () => number
  /** Scripts the answer to a valid request. A thread or a chain of responses arrives with its whole history. */
  readonly reply?: (request: WireRequest, info: ReplyInfo) => Reply | undefined
  readonly models?: ModelOverrides
  /** The size of a block or a tool, or undefined for the estimate. Equal blocks must get equal answers. */
  readonly tokens?: (block: ContentBlock) => number | undefined
  /** Count the provider's own tokens: 3 at the end of a request, and 316 after `system` if it has tools. Default true. */
  readonly framing?: boolean
  /** With false, no cache entry ever expires. */
  readonly expiry?: boolean
  /** Milliseconds before a response begins, until when what it writes cannot be read. Default 0. */
  readonly latency?: number
  /** How `fetch` waits out the latency. Default: a real timer. */
  readonly sleep?: (millis: number) => Promise<void>
  /** How many of the latest calls `calls` keeps: all (true, the default), none (false) or a number. */
  readonly log?: boolean | number
  readonly onCall?: (call: SimulatedCall) => void
  /** Act as an OpenAI-compatible server, which refuses OpenAI's own fields, the developer role and late system text. */
  readonly strict?: boolean
  /** Whose fields a reply has when Claude is asked over one of OpenAI's APIs. Default "openrouter". */
  readonly gateway?: "openrouter" | "litellm"
  /** How many providers the gateway spreads requests over, each with a cache of its own. Default 1. */
  readonly upstreams?: number
}

export interface SimulatedCall {
  readonly api: Api
  readonly platform: Platform
  /** The body as it arrived, with `model` and `stream` where the address holds them. */
  readonly request: WireRequest
  /** The `anthropic-beta` header, or on Bedrock and Vertex `anthropic_beta` in the body. */
  readonly betas: readonly string[]
  /** The tools that the model could call, after every addition, removal and restriction. Empty if refused. */
  readonly offeredTools: readonly string[]
  readonly status: number
  /** Why the call was refused, or null. */
  readonly error: string | null
  /** The response's body. That of a stream is given whole. */
  readonly response: Json
  readonly time: number
  /** Everything billed, compaction included. */
  readonly usage: Required<Usage>
  readonly costUsd: number | null
}

export interface SimulatorTotals {
  readonly calls: number
  /** Calls with an error status, scripted or not. */
  readonly errors: number
  readonly usage: Required<Usage>
  /** Null once a model with no known price has been billed. */
  readonly costUsd: number | null
}

export interface SimulatedMessage extends Json {
  readonly id: string
  readonly role: "assistant"
  readonly content: ContentBlock[]
  readonly stop_reason: string
  readonly usage: Json & {
    readonly input_tokens: number
    readonly cache_creation_input_tokens: number
    readonly cache_read_input_tokens: number
    readonly output_tokens: number
  }
}

/** As much of a request handler as the AWS SDK needs. */
export interface AwsRequestHandler {
  handle(
    request: { method: string; path: string; headers: Record<string, string>; body?: unknown },
    options?: { abortSignal?: unknown },
  ): Promise<{ response: { statusCode: number; headers: Record<string, string>; body: unknown } }>
}

export interface Simulator {
  /** For an SDK's `fetch` option. It goes by the path alone and never touches the network. */
  readonly fetch: (input: string | URL | Request, init?: RequestInit) => Promise<Response>
  /** For the AWS SDK's `requestHandler` option. */
  readonly requestHandler: AwsRequestHandler
  /** One Anthropic request without HTTP or JSON. It takes `betas` in the body, and throws a `Refusal`. */
  readonly send: (body: object) => SimulatedMessage
  readonly calls: readonly SimulatedCall[]
  readonly totals: SimulatorTotals
}
