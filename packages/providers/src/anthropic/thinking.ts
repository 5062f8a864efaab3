/**
 * Whether an error refuses a request for its thinking. The ledger can be wrong about a reply that it never saw, so an
 * adapter then begins the call again with `withoutThinking`, which cannot be refused for that.
 */
export function isThinkingRefusal(message: string): boolean {
  return message.includes("bound to a different conversation")
}
