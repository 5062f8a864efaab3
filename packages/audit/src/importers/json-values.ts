// Cuts a stream of text into JSON values, so that a log of any size is parsed a piece at a time.

/** The longest line, document or item of a list that is read, in characters. A provider takes half of this at most. */
export const maxEntryLength = 128 * 1024 * 1024

export type Chunks = AsyncIterable<string> | Iterable<string>

/**
 * Hears of a value's text, or null as soon as it is over the limit, and says whether to go on. `item` numbers the
 * values of a list that share a line.
 */
export type OnValue = (text: string | null, line: number, item?: number) => boolean | Promise<boolean>

interface Value {
  readonly text: string | null
  readonly line: number
  readonly item?: number | undefined
}

interface Splitter {
  /** Gives the values that end in this chunk. */
  push(chunk: string): Value[]
  end(): Value[]
}

/** The text of a value that runs over several chunks. It is null once that has passed the limit. */
class Unfinished {
  text: string | null = ""

  /** Gives true if this part takes it past the limit. */
  append(part: string): boolean {
    if (this.text === null) return false
    this.text = this.text.length + part.length > maxEntryLength ? null : this.text + part
    return this.text === null
  }

  /** Gives "" for a value that has been reported as too long. `trim` takes a byte-order mark off too. */
  finish(part: string): string {
    const text = this.text === null ? "" : (this.text + part).trim()
    this.text = ""
    return text
  }
}

/** Only a line feed ends a line: `readline` also breaks at U+2028, which JSON allows inside a string. */
class Lines implements Splitter {
  readonly #rest = new Unfinished()
  #line = 1

  push(chunk: string): Value[] {
    const values: Value[] = []
    let start = 0
    for (let stop = chunk.indexOf("\n"); stop !== -1; stop = chunk.indexOf("\n", start)) {
      const text = this.#rest.finish(chunk.slice(start, stop))
      if (text !== "") values.push({ text, line: this.#line })
      this.#line++
      start = stop + 1
    }
    if (this.#rest.append(chunk.slice(start))) values.push({ text: null, line: this.#line })
    return values
  }

  end(): Value[] {
    return this.push("\n")
  }
}

/** Objects that may span lines, one after another or in lists. It follows only strings and braces. */
class Objects implements Splitter {
  readonly #rest = new Unfinished()
  #line = 1
  #depth = 0
  #inString = false
  /** The chunk before ended in the backslash of an escape. */
  #isEscaped = false
  #start: Omit<Value, "text"> = { line: 0 }

  push(chunk: string): Value[] {
    const values: Value[] = []
    let from = 0
    for (let at = 0; at < chunk.length; at++) {
      if (this.#inString) {
        at = this.#endOfString(chunk, at)
        continue
      }
      const char = chunk[at]
      if (char === '"') this.#inString = true
      else if (char === "\n") this.#line++
      else if (char === "{" && this.#depth++ === 0) {
        from = at
        const { line, item = 1 } = this.#start
        this.#start = line === this.#line ? { line, item: item + 1 } : { line: this.#line }
      } else if (char === "}" && this.#depth > 0 && --this.#depth === 0) {
        const text = this.#rest.finish(chunk.slice(from, at + 1))
        if (text !== "") values.push({ text, ...this.#start })
      }
    }
    if (this.#depth > 0 && this.#rest.append(chunk.slice(from))) values.push({ text: null, ...this.#start })
    return values
  }

  /** An object that was cut off is handed over as it is, to be reported. */
  end(): Value[] {
    const text = this.#rest.finish("")
    return text === "" ? [] : [{ text, ...this.#start }]
  }

  /** Gives the place of the closing quote, or the chunk's length. */
  #endOfString(chunk: string, start: number): number {
    let from = this.#isEscaped ? start + 1 : start
    for (;;) {
      const quote = chunk.indexOf('"', from)
      const stop = quote === -1 ? chunk.length : quote
      let run = stop
      while (run > from && chunk[run - 1] === "\\") run--
      const isEscaped = (stop - run) % 2 === 1
      if (quote === -1 || !isEscaped) {
        this.#isEscaped = isEscaped
        this.#inString = quote === -1
        return stop
      }
      from = quote + 1
    }
  }
}

/** How much of a file's start shows whether it has a value a line. */
const openingLength = 4096
/** A list of objects, or an object whose first line stops short and whose second is indented or goes on with a key. */
const spansLines = /^\s*(?:\[\s*[{\]]|\{(?:[^\n]*[[{,])?[ \t\r]*\n[\r\n]*[ \t"])/

/** Calls `onValue` for each line that is not blank, or else for each object of an indented file or a list. */
export async function forEachValue(chunks: Chunks, onValue: OnValue): Promise<void> {
  let splitter: Splitter | undefined
  let opening = ""
  const begin = (): Splitter => (spansLines.test(opening.slice(0, openingLength)) ? new Objects() : new Lines())
  const deliver = async (values: readonly Value[]): Promise<boolean> => {
    for (const { text, line, item } of values) {
      const more = onValue(text, line, item)
      if (more !== true && !(await more)) return false
    }
    return true
  }
  for await (const chunk of chunks) {
    if (splitter) {
      if (!(await deliver(splitter.push(chunk)))) return
      continue
    }
    opening += chunk
    if (opening.length < openingLength) continue
    splitter = begin()
    if (!(await deliver(splitter.push(opening)))) return
  }
  if (splitter) await deliver(splitter.end())
  else {
    splitter = begin()
    await deliver([...splitter.push(opening), ...splitter.end()])
  }
}
