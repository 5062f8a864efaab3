import * as Schema from "effect/Schema"
import type { Exchange } from "./exchange.ts"
import { maybe, refuse, shapeCheck } from "./refusal.ts"
import type { Json, WireRequest } from "./types.ts"

interface Call extends Json {
  readonly id?: string
  readonly name: string
}

export interface Part extends Json {
  readonly text?: string
  readonly functionCall?: Call
  readonly functionResponse?: Call
  readonly thoughtSignature?: string
}

export interface Content {
  readonly role?: string
  readonly parts: readonly Part[]
}

export interface GeminiRequest extends WireRequest {
  readonly contents: readonly Content[]
  readonly systemInstruction?: Content
  readonly toolConfig?: {
    readonly functionCallingConfig?: { readonly mode?: string; readonly allowedFunctionNames?: readonly string[] }
  }
}

const Named = Schema.Struct({ name: Schema.String })
const Parts = Schema.NonEmptyArray(
  Schema.Struct({ text: maybe(Schema.String), functionCall: maybe(Named), functionResponse: maybe(Named) }),
)
const CallingConfig = Schema.Struct({ allowedFunctionNames: maybe(Schema.Array(Schema.String)) })

export const checkShape: (body: unknown) => void = shapeCheck(
  Schema.Struct({
    contents: Schema.NonEmptyArray(Schema.Struct({ role: maybe(Schema.String), parts: Parts })),
    systemInstruction: maybe(Schema.Struct({ parts: Parts })),
    tools: maybe(Schema.Array(Schema.Struct({ functionDeclarations: maybe(Schema.Array(Named)) }))),
    toolConfig: maybe(Schema.Struct({ functionCallingConfig: maybe(CallingConfig) })),
  }),
)

/** What Google tells apps to send for a call that Gemini did not make. */
const placeholders = ["skip_thought_signature_validator", "context_engineering_is_the_way_to_go"]
const signer = "simulated-gemini:"

export function needsSignatures({ model }: Exchange): boolean {
  return model.version >= 300 || model.version === 0
}

export function thoughtSignature(exchange: Exchange): string {
  return Buffer.from(signer + exchange.id).toString("base64")
}

function isValid(signature: string): boolean {
  const decoded = Buffer.from(signature, "base64").toString()
  return decoded.startsWith(signer) || placeholders.includes(signature) || placeholders.includes(decoded)
}

function callsIn(content: Content | undefined, kind: "functionCall" | "functionResponse"): Call[] {
  return content?.parts.flatMap((part) => part[kind] ?? []) ?? []
}

function checkResponses(calls: Call[], responses: readonly Call[], path: string): void {
  if (calls.length === 0 && responses.length > 0) {
    refuse(`${path}: a function response turn must come immediately after a function call turn`)
  }
  if (calls.length !== responses.length) {
    refuse(`${path}: the number of function response parts must equal the number of function call parts`)
  }
  for (const { id, name } of responses) {
    const at = calls.findIndex((call) => call.name === name && (!id || !call.id || call.id === id))
    if (at < 0) refuse(`${path}: the function response ${name} matches no function call`)
    calls.splice(at, 1)
  }
}

/** The SDK's chats keep each chunk of a streamed reply as a content of its own. Together they are one turn. */
export function turnsIn({ contents }: GeminiRequest): Content[] {
  const turns: Array<{ role: string; parts: Part[] }> = []
  for (const { role, parts } of contents) {
    if (role !== "model" || turns.at(-1)?.role !== "model") turns.push({ role: role || "user", parts: [] })
    for (const part of parts) turns.at(-1)?.parts.push(part)
  }
  return turns
}

/** The refusals that concern roles, function calls and thought signatures. */
export function checkContents(request: GeminiRequest, exchange: Exchange): void {
  const contents = turnsIn(request)
  // Signatures are required only in the current turn, which starts at the user's last message.
  const turnStart = contents.findLastIndex((at) => at.role !== "model" && !at.parts.some((p) => p.functionResponse))
  for (const [at, content] of contents.entries()) {
    const path = `contents.${at}`
    const { role } = content
    if (role !== "user" && role !== "model") refuse(`${path}: Please use a valid role: user, model`)
    const misplaced = role === "user" ? "functionCall" : "functionResponse"
    if (callsIn(content, misplaced).length > 0) refuse(`${path}: a ${role} turn cannot hold a ${misplaced}`)
    checkResponses(callsIn(contents[at - 1], "functionCall"), callsIn(content, "functionResponse"), path)
    if (content.parts.some(({ thoughtSignature: signature }) => signature && !isValid(String(signature)))) {
      refuse(`${path}: Corrupted thought signature`)
    }
    const firstCall = content.parts.find((part) => part.functionCall)
    if (!firstCall) continue
    if (at === 0) {
      refuse(`${path}: a function call turn must come immediately after a user turn or a function response turn`)
    }
    if (at > turnStart && needsSignatures(exchange) && !firstCall.thoughtSignature) {
      refuse(`${path}: Function call ${firstCall.functionCall?.name} is missing a thought_signature`)
    }
  }
}
