const controls = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu

/** Spells out the control characters in text from a file or a store, so that it cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(controls, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
}

/** Lines of aligned columns. Columns whose index is in `right` are aligned to the right. Cells are made printable. */
export function table(rows: ReadonlyArray<readonly string[]>, right: readonly number[] = []): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\n\t]/g, " ")))
  const widths: number[] = []
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length)
  const pad = (cell: string, at: number): string => cell[right.includes(at) ? "padStart" : "padEnd"](widths[at] ?? 0)
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n")
}
