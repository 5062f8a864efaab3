import { baseModelId, isKnownModel, type ModelOverrides, modelFor } from "@warmline/models"

// The first match wins, so that a distilled model such as deepseek-r1-distill-qwen goes by its base.
const families = [
  ["claude", /claude/],
  ["gemini", /gemini/],
  ["qwen", /qwen/],
  ["other", /llama|gemma|glm|minimax|grok|gpt-oss|cohere|titan|jamba/],
  ["deepseek", /deepseek/],
  ["kimi", /kimi|moonshot|^k\d/],
  ["mistral", /mistral|ministral|magistral|devstral|codestral|pixtral|mixtral/],
  ["nova", /\bnova-/],
  ["gpt", /gpt-|^o\d|^chat-latest/],
] as const

export type Family = (typeof families)[number][0] | "unknown"

/** What a model accepts. The simulator works this out for itself, so that it can catch a mistake in the model table. */
export interface SimulatedModel {
  readonly family: Family
  /** Major times 100 plus minor, so 4.5 is 405. It is 0 if the id holds none. */
  readonly version: number
  /** The shortest prefix that is cached, in tokens. */
  readonly minimum: number
  /** Takes system-role messages, and tool changes by reference in them. */
  readonly systemMessages: boolean
  readonly inlineTools: boolean
  /** Signs thinking as Claude does, and refuses anyone else's. */
  readonly checksSignatures: boolean
  readonly bindsThinking: boolean
  readonly breakpoints: boolean
  /** Reasons unless told not to, and wants the reasoning of each tool-calling turn back. */
  readonly needsReasoning: boolean
}

function versionOf(id: string): number {
  const [, major = 0, minor = 0] = /-(\d)(?:[.-](\d\d?)(?!\d))?(?!\d)/.exec(id) ?? []
  return Number(major) * 100 + Number(minor)
}

export function simulatedModel(id: string, overrides: ModelOverrides | undefined): SimulatedModel {
  const base = baseModelId(id).toLowerCase()
  const family = families.find(([, pattern]) => pattern.test(base) || pattern.test(id))?.[0] ?? "unknown"
  const version = versionOf(base)
  const claude = family === "claude"
  const checksSignatures = claude || family === "unknown"
  const newestClaude = claude && version >= (/fable|mythos/.test(base) ? 501 : 505)
  const smallMinimum = newestClaude ? 512 : 1024
  const minimum = family === "gemini" && !/^gemini-(?:2\.5|3)-flash/.test(base) ? 4096 : smallMinimum
  return {
    family,
    version,
    minimum: isKnownModel(id, overrides) ? modelFor(id, overrides).minimum : minimum,
    systemMessages: newestClaude || (claude && /opus|fable|mythos/.test(base) && version >= 408),
    inlineTools: newestClaude,
    checksSignatures,
    bindsThinking: newestClaude || (checksSignatures && (!claude || version === 0)),
    // An alias with no version, such as gpt-latest, names the newest model.
    breakpoints: family === "gpt" && (version >= 506 || (version === 0 && id.endsWith("-latest"))),
    needsReasoning: (family === "deepseek" || family === "kimi") && !/deepseek-chat|moonshot-v1/.test(base),
    ...(overrides?.[id] ?? overrides?.[base]),
  }
}
