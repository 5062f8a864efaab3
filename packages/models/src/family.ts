/** Strips what platforms add to an id: `us.anthropic.claude-opus-4-8-20260101-v1:0` is `claude-opus-4-8`. */
export function baseModelId(id: string): string {
  return id
    .replace(/^.*\//, "")
    .replace(/^(?:[a-z-]+\.)?anthropic\./, "")
    .replace(/^(claude-\w+-\d+)\./, "$1-")
    .replace(/(?:[-@]\d{8}|-\d{4}-\d\d-\d\d|-latest)?(?:-v\d+(?::\d+)?)?(?:\[1m\])?$/, "")
}

// The first match wins, so that a model distilled from another, such as deepseek-r1-distill-qwen, goes by its base.
const families = [
  ["qwen", /qwen|qwq/],
  ["other", /gemma|glm|minimax|nemotron|grok|cohere|titan|jamba|\bnova-|[sx]tral/],
  ["llama", /\bllama/],
  ["gpt-oss", /gpt-oss/],
  ["deepseek", /deepseek/],
  ["kimi", /kimi|moonshot|^k\d/],
  ["claude", /claude/],
  ["gemini", /gemini/],
  ["gpt", /^(?:(?:chat)?gpt(?:-|$)|o\d|chat$)/],
] as const

/** `other` is a maker that has no rules of its own here. An `unknown` id could be an alias for any model. */
export type Family = (typeof families)[number][0] | "unknown"

export interface Lineage {
  readonly family: Family
  /** For Claude and GPT: major times 100 plus minor, so 4.5 is 405. It is 0 if the id holds none. */
  readonly version: number
  /** Such as `opus` or `sol`. */
  readonly tier: string | undefined
}

/** What an id says of its model. */
export function lineageOf(id: string): Lineage {
  const base = baseModelId(id).toLowerCase()
  const family = families.find(([, pattern]) => pattern.test(base))?.[0] ?? "unknown"
  const [, major = 0, minor = 0] = /(?:claude(?:-[a-z]+)?|gpt)-(\d)(?:[.-](\d\d?))?(?!\d)/.exec(base) ?? []
  const isNewestGpt = family === "gpt" && /^(?:gpt(?:-[a-z]+)?|chat)-latest$/.test(id.replace(/^.*\//, ""))
  return {
    family,
    version: isNewestGpt ? Number.POSITIVE_INFINITY : Number(major) * 100 + Number(minor),
    tier: /-([a-z]+)/.exec(base)?.[1],
  }
}
