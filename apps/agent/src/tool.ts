import type Anthropic from "@anthropic-ai/sdk"
import * as Schema from "effect/Schema"
import { maskSecrets } from "warmline/sections"
import type { Conversation } from "./conversation.ts"
import type { Terminal } from "./terminal.ts"
import type { Workspace } from "./workspace.ts"

export interface Runtime {
  readonly workspace: Workspace
  readonly conversation: Conversation
  readonly terminal: Terminal
  /** The PATH of commands that the person has allowed. */
  readonly path: string | undefined
  readonly signal: AbortSignal
}

export type Result = { readonly ok: boolean; readonly error?: string; readonly [field: string]: unknown }

export interface Tool {
  readonly definition: Anthropic.Tool
  /** Never rejects: a failure is a result with `ok: false`. */
  readonly call: (input: unknown, runtime: Runtime) => Promise<Result>
}

export const maxChars = 30_000

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** Masks before it cuts, since half a token would no longer be recognised. */
function safeText(_key: string, value: unknown): unknown {
  if (typeof value !== "string") return value
  const text = maskSecrets(value)
  const kept = text.length > maxChars ? `${text.slice(0, maxChars / 2)}\n[cut]\n${text.slice(-maxChars / 2)}` : text
  return kept.toWellFormed()
}

export function resultBlock(id: string, result: Result): Anthropic.ToolResultBlockParam {
  return { type: "tool_result", tool_use_id: id, is_error: !result.ok, content: JSON.stringify(result, safeText) }
}

export function tool<Input>(
  name: string,
  description: string,
  schema: Schema.Codec<Input>,
  run: (input: Input, runtime: Runtime) => Promise<object>,
): Tool {
  const decode = Schema.decodeUnknownSync(schema, { onExcessProperty: "error" })
  const json = Schema.toJsonSchemaDocument(schema).schema
  return {
    definition: { name, description, input_schema: { ...json, type: "object", additionalProperties: false } },
    async call(input, runtime) {
      try {
        runtime.signal.throwIfAborted()
        return { ok: true, ...(await run(decode(input), runtime)) }
      } catch (error) {
        return { ok: false, error: messageOf(error) }
      }
    },
  }
}
