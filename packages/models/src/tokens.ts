/** A rough count. No offline tokenizer is accurate, and real text runs from 2.4 to 6.2 characters a token. */
export function estimateTokens(chars: number): number {
  return Math.ceil(chars / 4)
}
