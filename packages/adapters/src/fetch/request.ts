import { InvalidInputError } from "@warmline/errors"
import { isFields } from "@warmline/request"
import type { Fetch } from "../http/call.ts"

/** Looks `fetch` up for each request, since apps and their tests replace it. */
export const globalFetch: Fetch = (input, init) => fetch(input, init)

/** The address of a call to `fetch`, if it is a POST. */
export function postedUrl(...[input, init]: Parameters<Fetch>): string | undefined {
  const request = input instanceof Request ? input : undefined
  return (init?.method ?? request?.method)?.toUpperCase() === "POST" ? (request?.url ?? String(input)) : undefined
}

/** A POST whose body has been read. `fetch(input, init)` sends it as it was, as often as needed. */
export interface ReadPost {
  readonly init: RequestInit & { readonly headers: Headers }
  readonly text: string
}

export async function readPost(...[input, given]: Parameters<Fetch>): Promise<ReadPost> {
  const request = input instanceof Request ? input : undefined
  const init = { ...given, method: "POST", signal: given?.signal ?? request?.signal }
  if (typeof init.body === "string") {
    return { init: { ...init, headers: new Headers(init.headers ?? request?.headers) }, text: init.body }
  }
  const whole = new Request(input, given)
  const body = await whole.arrayBuffer()
  return { init: { ...init, headers: whole.headers, body }, text: new TextDecoder().decode(body) }
}

/** Throws `InvalidInputError` unless the text is a JSON object. The parser's own message would quote the prompt. */
export function parseBody(text: string): object {
  try {
    const body = JSON.parse(text)
    if (isFields(body)) return body
  } catch {
    // It gets the same error as JSON of another kind.
  }
  throw new InvalidInputError({ message: "The request's body must be a JSON object, and not compressed." })
}
