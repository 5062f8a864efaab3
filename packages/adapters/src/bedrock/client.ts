import { InvalidInputError } from "@warmline/errors"
import { type ConverseResponse, ConverseStream } from "@warmline/providers/bedrock"

// The SDK's types, written out so that warmline's own types need no SDK installed.

/** The part of a `BedrockRuntimeClient` that warmline needs. */
export interface Client {
  readonly config: { readonly serviceId: string }
  send(command: never, ...rest: never[]): unknown
}

export interface Command {
  readonly constructor: new (input: object) => Command
}

export type Output = ConverseResponse & { readonly stream?: AsyncIterable<unknown> }

interface Stack {
  clone(): Stack
  add(middleware: unknown, options: object): void
}

interface SdkClient {
  readonly middlewareStack: Stack
  send(command: Command, ...rest: unknown[]): unknown
}

/** One command on its way. */
export interface Passage {
  /** Such as `"ConverseCommand"`. */
  readonly name: string
  readonly command: Command
  readonly input: object
  readonly signal: AbortSignal | undefined
  /** Serialises, signs, sends and retries the command with this input. */
  next(input: object): Promise<Result>
}

export interface Result {
  readonly output: Output
}

/** `handlers` is the SDK's cache of resolved middleware, which two clients must not share. */
function copyOf(client: object, changes: object): SdkClient {
  return Object.assign(Object.create(Object.getPrototypeOf(client)), client, { handlers: undefined }, changes)
}

/** A copy of the client, on the same connections, whose commands go through `intercept` before they are serialised. */
export function intercepted<C extends Client>(client: C, intercept: (passage: Passage) => Promise<Result>): C {
  if (client?.config?.serviceId !== "Bedrock Runtime" || typeof client.send !== "function") {
    const message =
      "Expected a client of @aws-sdk/client-bedrock-runtime as the first argument. For @anthropic-ai/bedrock-sdk, " +
      "use warmline/anthropic."
    throw new InvalidInputError({ message })
  }
  function send(this: SdkClient, command: Command, ...rest: unknown[]): unknown {
    const signal = (rest[0] as { abortSignal?: unknown } | undefined)?.abortSignal
    const middleware =
      (next: (args: object) => Promise<Result>, { commandName }: { commandName: string }) =>
      (args: { input: object }) =>
        intercept({
          ...{ name: commandName, command, input: args.input },
          signal: signal instanceof AbortSignal ? signal : undefined,
          next: (input) => next({ ...args, input }),
        })
    const middlewareStack = this.middlewareStack.clone()
    middlewareStack.add(middleware, { step: "initialize", priority: "low" })
    return (client as unknown as SdkClient).send.call(copyOf(this, { middlewareStack }), command, ...rest)
  }
  return copyOf(client, { send }) as unknown as C
}

export function isConverse(name: string): boolean {
  return name === "ConverseCommand" || name === "ConverseStreamCommand"
}

async function* watchEvents(
  events: AsyncIterable<unknown>,
  onResponse: (response: ConverseResponse) => unknown,
): AsyncIterable<unknown> {
  const stream = new ConverseStream()
  for await (const event of events) {
    stream.push(event)
    if (stream.complete && stream.response) await onResponse(stream.response)
    yield event
  }
}

/** Shows the response to `onResponse` before the caller has all of it. A stream is folded into one. */
export async function watchResult(
  result: Result,
  onResponse: (response: ConverseResponse) => unknown,
): Promise<Result> {
  const { output } = result
  if (output.stream) return { ...result, output: { ...output, stream: watchEvents(output.stream, onResponse) } }
  await onResponse(output)
  return result
}
