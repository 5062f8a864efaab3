/** Where `wanted` starts in `text`, twice at most. `indexOf` can take quadratic time on repetitive text, and this cannot. */
function firstTwoPlaces(text: string, wanted: string): number[] {
  // Knuth, Morris and Pratt: for each length of a partial match, how much of it still stands after a mismatch.
  const fallback = new Int32Array(wanted.length + 1)
  const extend = (matched: number, char: string | undefined): number => {
    let length = matched
    while (length > 0 && wanted[length] !== char) length = fallback[length] as number
    return wanted[length] === char ? length + 1 : 0
  }
  for (let at = 1; at < wanted.length; at++) fallback[at + 1] = extend(fallback[at] as number, wanted[at])
  const places: number[] = []
  for (let at = 0, matched = 0; at < text.length && places.length < 2; at++) {
    matched = extend(matched, text[at])
    if (matched === wanted.length) places.push(at + 1 - matched)
  }
  return places
}

/** The index in `text` that is `count` characters after `from`, where CRLF counts as one. */
function advance(text: string, from: number, count: number): number {
  let at = from
  for (let left = count; left > 0; left--) at += text.startsWith("\r\n", at) ? 2 : 1
  return at
}

/** Replaces the one place that holds `find`. Either line end matches, and new lines end as the line that they land on does. */
export function edit(text: string, find: string, replace: string, path: string): string {
  const wanted = find.replaceAll("\r\n", "\n")
  const [place, another] = firstTwoPlaces(text.replaceAll("\r\n", "\n"), wanted)
  const shown = JSON.stringify(find.slice(0, 80))
  if (place === undefined) throw new Error(`${path} does not contain ${shown}.`)
  if (another !== undefined) throw new Error(`${path} contains ${shown} more than once. Give more of it.`)
  const start = advance(text, 0, place)
  const [lineEnd] = text.slice(start).match(/\r?\n/) ?? text.match(/\r?\n/) ?? ["\n"]
  return text.slice(0, start) + replace.replace(/\r?\n/g, lineEnd) + text.slice(advance(text, start, wanted.length))
}
