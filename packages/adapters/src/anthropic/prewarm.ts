import type { CallOptions, Receipt, SessionHandle } from "@warmline/core"
import { portOf } from "@warmline/core"
import { InvalidInputError } from "@warmline/errors"
import type { AnthropicRequest } from "@warmline/providers/anthropic"
import { anthropic } from "@warmline/providers/anthropic"
import { checkCallOptions } from "../options.ts"
import { prepareCall } from "./prepare.ts"
import { type Client, withMiddleware } from "./warm.ts"

/**
 * Writes the tools, the system prompt and any `messages` to the provider's cache, and generates nothing. Requests that
 * start together afterwards, such as those of forks, then all read it. Give it the same settings that they will have.
 */
export async function prewarm<Ctx, P extends { readonly model: string; readonly messages?: readonly object[] }>(
  client: Client,
  session: SessionHandle<Ctx>,
  ctx: NoInfer<Ctx>,
  params: P,
  options: CallOptions = {},
): Promise<Receipt> {
  checkCallOptions(options)
  const { cache_control, ...given } = { messages: [], ...params } as unknown as AnthropicRequest
  if (!anthropic.renewal?.(given)) {
    const message =
      'The provider refuses to pre-warm with thinking.type "enabled". Use adaptive thinking, or let one request start first.'
    throw new InvalidInputError({ message })
  }
  const call = await prepareCall<AnthropicRequest>(portOf(session, ctx), given, { ...options, purpose: "pre-warm" })
  const { messages } = call.params
  const open = messages.length === 0 || messages.at(-1)?.role === "assistant"
  const body = anthropic.renewal({
    ...call.params,
    messages: open ? [...messages, { role: "user", content: "." }] : messages,
  })
  const plain = withMiddleware(client)
  const api = given.betas ? (plain as Client & { readonly beta: Client }).beta : plain
  return call.settle((await api.messages.create(body as never)) as never)
}
