import type { Billing, ExtraPass, Model, ModelOverrides, Ttl, Usage } from "@warmline/models"
import type { ParsedRequest, PlannedRequest, ProviderName } from "./parsed-request.ts"

/** A JSON object of which nothing is known yet. */
export type Fields = Readonly<Record<string, unknown>>

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value)
}

/** What a response says about the cache. */
export interface Outcome {
  readonly id?: string | undefined
  /** When the response began, in epoch milliseconds. It tells a parallel start from a repeat. */
  readonly answered?: number | undefined
  readonly usage: Usage
  /** Further passes that the provider billed apart, such as a compaction or an advisor's answer. */
  readonly extra?: readonly ExtraPass[] | undefined
  /** The model that answered in place of the one that was asked. `usage` is that model's. */
  readonly fallbackModel?: string | undefined
  readonly billing?: Billing | undefined
  /** The server did not say how much it read from its cache, so no miss can be told. */
  readonly blind?: true | undefined
  /** How long the response says that its entries live, in milliseconds. */
  readonly retention?: number | undefined
  /** The provider's own reason for a miss. */
  readonly diagnosis?: string | undefined
  /** What the server did to the request that the request itself does not show. */
  readonly server?: "compaction" | "context-edit" | "tools" | undefined
}

export interface ParsedResponse<Message = unknown> {
  readonly outcome: Outcome
  /** The model that answered, if the response names it. */
  readonly model?: string | undefined
  /** The reply as the app would append it to its history. */
  readonly reply?: Message | undefined
}

/** Folds the events of a stream into the response that they spell. It changes no event. */
export interface StreamReader<Response = unknown> {
  push(event: unknown): void
  /** The response so far, or undefined before its first event. */
  readonly response: Response | undefined
  /** Whether the response and its usage have both arrived in full. */
  readonly complete: boolean
}

/** How a provider's cache behaves, for judging calls afterwards. */
export interface CacheRules {
  /** Nothing is cached without a marker, each marker chooses five minutes or an hour, and it looks back 20 positions. */
  readonly usesMarkers: boolean
  /** Its reads are exact enough that a small drop beside a visible change is a real loss. */
  readonly isExact: boolean
  /** The tokens that it adds after the system prompt of a request with tools. */
  readonly toolPreambleTokens: number
  /** A history that its server keeps includes the tools and the system prompt. */
  readonly serverKeepsPrompt: boolean
  /** How long entries live, in milliseconds, where neither markers nor the call say. */
  lifetime(model: Model): number
}

/** What is known of a request besides its body. */
export interface RequestContext {
  readonly models?: ModelOverrides | undefined
  /** Where it is going, if the adapter knows. Some wire formats name the model only here. */
  readonly url?: string | undefined
  /** The adapter will send `WritableRequest.headers`. `prepare` cannot. */
  readonly canSetHeaders?: boolean | undefined
  /** It is to have the plainest form: none of warmline's markers, betas, headers or cache fields. */
  readonly isPlain?: boolean | undefined
  /** The betas in its headers. */
  readonly betas?: readonly string[] | undefined
  /** What answers it, where the caller has said. The values differ from provider to provider. */
  readonly server?: string | undefined
  /** The lifetime that the caller asked for. */
  readonly ttl?: "auto" | Ttl | undefined
  /** It only counts tokens, and takes no fields that concern the cache. */
  readonly isCount?: boolean | undefined
}

/** A parsed request, with the way back to its wire format. */
export interface WritableRequest<Request, Message, Tool> extends ParsedRequest<Message, Tool> {
  /** The original request with the planned parts in place. The original is not modified. */
  write(planned: PlannedRequest<Message, Tool>): Request
  /** The HTTP headers to set, in place of any of the same name. */
  headers?(planned: PlannedRequest<Message, Tool>): Readonly<Record<string, string>>
}

/** The part of a provider that reads responses. A wire format of which only the usage is known has no more. */
export interface ResponseReader<Response = unknown, Message = unknown> {
  readonly name: ProviderName
  readonly cache: CacheRules
  /** Whether a logged response is in this wire format. */
  ownsResponse(body: Fields): boolean
  /** Undefined for a response without usage, such as an error. */
  parseResponse(response: Response, request?: ParsedRequest<Message>): ParsedResponse<Message> | undefined
  streamReader?(): StreamReader<Response>
}

/** Everything that warmline knows about one wire format. */
export interface Provider<Request = unknown, Response = unknown, Message = unknown, Tool = unknown>
  extends ResponseReader<Response, Message> {
  /** Whether a request that came with no response is in this wire format. */
  ownsRequest(body: Fields): boolean
  /** What a POST to this URL or path does, if it is one of this wire format's. */
  endpoint(url: string): "generate" | "count" | undefined
  /** Throws `InvalidInputError` for a request that is malformed. */
  parseRequest(request: Request, context: RequestContext): WritableRequest<Request, Message, Tool>
  /** The same request made to read and write the cache only, or undefined if the provider would refuse that. */
  renewal?(request: Request): Request | undefined
}

/** The rules of a cache that promises nothing. */
export const bestEffortCache: CacheRules = {
  usesMarkers: false,
  isExact: false,
  toolPreambleTokens: 0,
  serverKeepsPrompt: false,
  lifetime: () => Number.POSITIVE_INFINITY,
}

/** The part of a provider that serving a call needs. */
export type CallProvider<Request, Response, Message = unknown, Tool = unknown> = Pick<
  Provider<Request, Response, Message, Tool>,
  "parseRequest" | "parseResponse" | "renewal"
>
