/** The Anthropic betas that a request's headers ask for. */
export function betasOf(headers: Headers): string[] {
  return headers.get("anthropic-beta")?.match(/[^,\s]+/g) ?? []
}
