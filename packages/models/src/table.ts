/** Dollars per million tokens. */
export interface Price {
  readonly input: number
  readonly output: number
  /** The prices of a whole request whose input is longer than `above` tokens. */
  readonly long?: { readonly above: number; readonly input: number; readonly output: number }
}

export interface Model {
  /** The shortest prefix that the provider caches, in tokens. */
  readonly minimum: number
  /** Null where no price is known. */
  readonly price: Price | null
  /** Cache prices as multiples of the input price. `writeLong` is for one hour on Claude and twelve on OpenAI. */
  readonly read: number
  readonly write: number
  readonly writeLong: number
  /** Takes a system-role message in the middle of a conversation. */
  readonly systemMessages: boolean
  /** May refuse a thinking block once anything before it has changed. */
  readonly bindsThinking: boolean
  /** Takes OpenAI's explicit cache breakpoints. */
  readonly breakpoints: boolean
  /** How long OpenAI keeps an entry unless the request says otherwise, in milliseconds. */
  readonly retention?: number
}

/** The assumptions under which no request is refused. */
export const unknownModel: Model = {
  minimum: 1024,
  price: null,
  read: 0.1,
  write: 1.25,
  writeLong: 2,
  systemMessages: false,
  bindsThinking: true,
  breakpoints: false,
}

const older = { systemMessages: false, bindsThinking: false }
const recent = { systemMessages: true, bindsThinking: false }
const newest = { systemMessages: true, bindsThinking: true }

function claude(minimum: number, input: number, read: number, accepts: typeof older, long?: Price["long"]): Model {
  return { ...unknownModel, ...accepts, minimum, read, price: { input, output: input * 5, ...(long && { long }) } }
}

function gpt(input: number, output: number, read: number, long?: Price["long"]): Model {
  const price = { input, output, ...(long && { long }) }
  return { ...unknownModel, ...recent, read, write: 1, writeLong: 1, price, retention: 24 * 3_600_000 }
}

function gptWithBreakpoints(input: number, output: number, read: number): Model {
  const long = { above: 272_000, input: input * 2, output: output * 1.5 }
  return { ...gpt(input, output, read, long), write: 1.25, writeLong: 2.5, breakpoints: true, retention: 30 * 60_000 }
}

/** As published on 2027-01-02. */
export const table: Readonly<Record<string, Model>> = {
  // The 5.6 minimums and read prices are unpublished, and taken from the 5.5 models.
  "claude-opus-5-6": claude(512, 4, 0.05, newest),
  "claude-sonnet-5-6": claude(512, 2, 0.05, newest),
  "claude-fable-5-2": claude(512, 8, 0.025, newest),
  "claude-mythos-5-2": claude(512, 8, 0.025, newest),
  "claude-fable-5-1": claude(512, 10, 0.025, newest),
  "claude-mythos-5-1": claude(512, 10, 0.025, newest),
  "claude-opus-5-5": claude(512, 4, 0.05, newest),
  "claude-sonnet-5-5": claude(512, 2, 0.05, newest),
  "claude-haiku-5-5": claude(512, 0.1, 0.1, newest, { above: 100_000, input: 0.5, output: 2.5 }),
  "claude-fable-5": claude(512, 10, 0.1, recent),
  "claude-mythos-5": claude(512, 10, 0.1, recent),
  "claude-opus-5": claude(512, 5, 0.1, recent),
  "claude-opus-4-8": claude(1024, 5, 0.1, recent),
  "claude-sonnet-5": claude(1024, 2, 0.1, older),
  "claude-sonnet-4-6": claude(1024, 3, 0.1, older),
  "claude-sonnet-4-5": claude(1024, 3, 0.1, older, { above: 200_000, input: 6, output: 22.5 }),
  "claude-opus-4-7": claude(2048, 5, 0.1, older),
  "claude-opus-4-6": claude(4096, 5, 0.1, older),
  "claude-opus-4-5": claude(4096, 5, 0.1, older),
  "claude-haiku-4-5": claude(4096, 1, 0.1, older),

  "gpt-6.1-sol": gptWithBreakpoints(2, 10, 0.05),
  "gpt-6-astra": gptWithBreakpoints(10, 50, 0.1),
  "gpt-6-sol": gptWithBreakpoints(2, 10, 0.1),
  "gpt-6-luna": gptWithBreakpoints(0.1, 0.5, 0.1),
  "gpt-5.6-sol": gptWithBreakpoints(4, 20, 0.1),
  "gpt-5.6-terra": gptWithBreakpoints(2, 12, 0.1),
  "gpt-5.6-luna": gptWithBreakpoints(0.2, 1.2, 0.1),
  "gpt-5.5": gpt(5, 30, 0.1, { above: 272_000, input: 10, output: 45 }),
  "gpt-5.4": gpt(2.5, 15, 0.1, { above: 272_000, input: 5, output: 22.5 }),
  "gpt-5.4-mini": gpt(0.75, 4.5, 0.1),
  "gpt-5.4-nano": gpt(0.2, 1.25, 0.1),
  "gpt-5.3": gpt(1.75, 14, 0.1),
  "gpt-5.3-codex": gpt(1.75, 14, 0.1),
  "gpt-5.2": gpt(1.75, 14, 0.1),
  "gpt-5.1": gpt(1.25, 10, 0.1),
  "gpt-5": gpt(1.25, 10, 0.1),
  "gpt-5-mini": gpt(0.25, 2, 0.1),
  "gpt-5-nano": gpt(0.05, 0.4, 0.1),
  "gpt-4.1": gpt(2, 8, 0.25),
  "gpt-4.1-mini": gpt(0.4, 1.6, 0.25),
  "gpt-4.1-nano": gpt(0.1, 0.4, 0.25),
  "gpt-4o": gpt(2.5, 10, 0.5),
  "gpt-4o-mini": gpt(0.15, 0.6, 0.5),
  o3: gpt(2, 8, 0.25),
  "o4-mini": gpt(1.1, 4.4, 0.25),
}
