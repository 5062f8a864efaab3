/**
 * Whether an error refuses a request for its thinking: as bound to another prefix, or as not signed by Claude.
 * The ledger can be wrong about a reply that it never saw, so an adapter then begins the call again with
 * `withoutThinking`, which cannot be refused for that.
 */
export function isThinkingRefusal(message: string): boolean {
  return /bound to a different conversation|Invalid `(?:signature|data)` in `(?:redacted_)?thinking` block/.test(
    message,
  )
}
