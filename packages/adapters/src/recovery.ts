import type { CallSettings } from "@warmline/core"
import { messageOf } from "@warmline/errors"
import { isThinkingRefusal } from "@warmline/providers/anthropic"

/** How a call is begun again after the provider has refused it. */
export type Recovery = Pick<CallSettings, "withoutThinking" | "refusal">

/** Where the errors of Anthropic's, OpenAI's, Google's, Vercel's and Amazon's SDKs keep the HTTP status. */
interface SdkError {
  readonly name?: string
  readonly status?: number
  readonly statusCode?: number
  readonly $metadata?: { readonly httpStatusCode?: number }
}

/** Google and Anthropic report these faults of an account with a 400. */
const accountFault = /API_KEY_INVALID|API key (?:not valid|expired)|credit balance|usage limits/i

/** A self-hosted server answers 500 when the model's chat template refuses the messages. */
const templateFault = /template|jinja|raise_exception|must alternate/i

/** Whether the provider refused a request for its form, and not for its sender or for lack of capacity. */
function isRefusal(error: unknown): boolean {
  const { name, status, statusCode, $metadata } = (error ?? {}) as SdkError
  // In a Bedrock stream, a refusal can be the first event of a 200.
  const code = name === "ValidationException" ? 400 : (status ?? statusCode ?? $metadata?.httpStatusCode)
  if (code === 500) return templateFault.test(messageOf(error))
  return (code === 400 || code === 422) && !accountFault.test(messageOf(error))
}

/** What to try after `error`: the request without thinking if that was the cause, then the plainest form, then nothing. */
export function recoveryFrom(error: unknown, tried: Recovery): Recovery | undefined {
  if (tried.refusal) return undefined
  if (!tried.withoutThinking && isThinkingRefusal(messageOf(error))) return { withoutThinking: true }
  return isRefusal(error) ? { ...tried, refusal: error as Error } : undefined
}
