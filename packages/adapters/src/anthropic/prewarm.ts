import type { CallOptions, Receipt, SessionHandle } from "@warmline/core"
import { portOf, run } from "@warmline/core"
import { InvalidInputError } from "@warmline/errors"
import type { AnthropicRequest } from "@warmline/providers/anthropic"
import { anthropic } from "@warmline/providers/anthropic"
import { checkCallOptions } from "../options.ts"
import { OutgoingCall } from "../outgoing-call.ts"
import { defaultBetas } from "./old-sdk.ts"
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
  const plain = withMiddleware(client)
  const api = given.betas ? (plain as Client & { readonly beta: Client }).beta : plain
  const url = `${(plain as { baseURL?: string }).baseURL}/v1/messages`
  const call = new OutgoingCall(portOf(session, ctx), anthropic, given, {
    ...options,
    url,
    betas: defaultBetas(plain),
    purpose: "pre-warm",
  })
  const [response, { settle }] = await call.send(({ request, headers }) => {
    const { messages } = request
    const open = messages.length === 0 || messages.at(-1)?.role === "assistant"
    const body = anthropic.renewal?.({
      ...request,
      messages: open ? [...messages, { role: "user", content: "." }] : messages,
    })
    return api.messages.create(body as never, { headers } as never)
  }, undefined)
  const receipt = await run(settle(response))
  if (receipt) return receipt
  throw new InvalidInputError({ message: "The server answered prewarm without `usage`, so it may have no cache." })
}
