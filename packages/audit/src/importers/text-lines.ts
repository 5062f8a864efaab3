/** The longest line that is read, in characters. A provider takes a request of half this size at most. */
export const maxLineLength = 128 * 1024 * 1024

/**
 * Calls `onLine` for each line that is not blank, with null for one over the limit, until it returns false.
 * Only a line feed ends a line: `readline` also breaks at U+2028, which JSON allows inside a string.
 */
export async function forEachLine(
  chunks: AsyncIterable<string> | Iterable<string>,
  onLine: (text: string | null, line: number) => boolean | Promise<boolean>,
): Promise<void> {
  let rest: string | null = ""
  let line = 0
  const end = (tail: string): boolean | Promise<boolean> => {
    // `trim` takes a byte-order mark off too.
    const text = rest === null ? null : (rest + tail).trim()
    rest = ""
    line++
    return text === "" || onLine(text, line)
  }
  for await (const chunk of chunks) {
    let start = 0
    for (let stop = chunk.indexOf("\n"); stop !== -1; stop = chunk.indexOf("\n", start)) {
      const more = end(chunk.slice(start, stop))
      if (more !== true && !(await more)) return
      start = stop + 1
    }
    rest = rest === null || rest.length + chunk.length - start > maxLineLength ? null : rest + chunk.slice(start)
  }

  await end("")
}
