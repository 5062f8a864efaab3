const unsafe = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}<>]/gu
const escapeUnits = (char: string): string =>
  char
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("")

/** A JSON string with nothing in it that could end a line, hide text or form a tag. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(unsafe, escapeUnits)
}

/** A name or a subject on one line: as it is if that is plain, and otherwise quoted. Mask it first, as this may cut. */
export function oneLine(text: string, max = 300): string {
  if (text.length > max) return `${quoted(text.slice(0, max))} [cut]`
  return text.search(unsafe) >= 0 || /^[\s"[]|[\s\]]$/.test(text) ? quoted(text) : text
}

/** Splits a budget so that small claims are met in full, and large ones share the rest evenly. */
export function fairShares(claims: readonly number[], budget: number): number[] {
  const shares = claims.map(() => 0)
  let left = budget
  let waiting = claims.length
  for (const [index, claim] of [...claims.entries()].sort((a, b) => a[1] - b[1])) {
    const share = Math.min(claim, Math.ceil(left / waiting--))
    shares[index] = share
    left -= share
  }
  return shares
}
