import { createInterface } from "node:readline"

/** Control and direction characters are shown as escapes, so that no text can redraw or disguise a question. */
export function print(text: string): void {
  const escaped = (char: string): string => `\\u{${char.codePointAt(0)?.toString(16)}}`
  console.log(text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped))
}

export interface Request {
  readonly action: string
  /** In the model's words. */
  readonly reason: string
  /** In the runtime's. */
  readonly risk: string
}

export class Terminal {
  readonly #input = createInterface({ input: process.stdin, output: process.stdout })
  readonly #lines: string[] = []
  #closed = false
  #wake = (): void => {}
  #work: AbortController | undefined

  constructor() {
    this.#input.on("line", (line) => {
      this.#lines.push(line)
      this.#wake()
    })
    this.#input.on("close", () => {
      this.#closed = true
      this.#wake()
    })
    const interrupt = (): void => {
      if (this.#work) this.#work.abort(new Error("Interrupted."))
      else this.close()
      this.#wake()
    }
    this.#input.on("SIGINT", interrupt)
    process.on("SIGINT", interrupt)
  }

  /** Undefined at the end of input, or on Ctrl-C. */
  async ask(prompt: string): Promise<string | undefined> {
    if (!this.#closed) {
      this.#input.setPrompt(prompt)
      this.#input.prompt()
    }
    while (this.#lines.length === 0 && !this.#closed && !this.#work?.signal.aborted) {
      await new Promise<void>((resolve) => (this.#wake = resolve))
    }
    return this.#lines.shift()
  }

  /** Only an answer typed at a terminal, after the question is shown, counts. */
  async confirm({ action, reason, risk }: Request): Promise<void> {
    if (!process.stdin.isTTY || this.#closed)
      throw new Error("This needs consent, and nobody is at a terminal to give it.")
    this.#lines.length = 0
    // Clearing what was typed ahead redraws the line, which must not show the last prompt again.
    this.#input.setPrompt("")
    this.#input.write(null, { ctrl: true, name: "e" })
    this.#input.write(null, { ctrl: true, name: "u" })
    print(`  Action: ${action}\n  Reason: ${JSON.stringify(reason)}\n  Risk:   ${risk}`)
    if (!/^y(es)?$/i.test((await this.ask("Allow? [y/N] "))?.trim() ?? "")) throw new Error("The person declined.")
  }

  /** Runs work that Ctrl-C stops. */
  async interruptible(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#work = new AbortController()
    await work(this.#work.signal).finally(() => (this.#work = undefined))
  }

  close(): void {
    this.#input.close()
  }
}
