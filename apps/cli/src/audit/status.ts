const barWidth = 30

/** Writes to standard error, under a progress bar if that is a terminal. */
export class Status {
  #drawn = 0

  progress(done: number, total: number): void {
    if (!process.stderr.isTTY || performance.now() - this.#drawn < 100) return
    this.#drawn = performance.now()
    const part = Math.min(1, done / total)
    const bar = total > 0 ? `[${"#".repeat(part * barWidth).padEnd(barWidth, "-")}] ${Math.floor(part * 100)}%  ` : ""
    process.stderr.write(`\r\u001b[K${bar}${Math.round(done / 1e6)} MB`)
  }

  clear(): void {
    if (this.#drawn > 0) process.stderr.write("\r\u001b[K")
    this.#drawn = 0
  }

  /** `message` must be printable. */
  say(message: string): void {
    this.clear()
    console.error(message)
  }
}
