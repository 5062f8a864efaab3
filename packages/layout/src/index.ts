export { type PromptBuilder, promptBuilder } from "./builder.ts"
export { digest } from "./digest.ts"
export type { Block } from "./lay.ts"
export {
  cleanText,
  compareFrames,
  type Frame,
  frameOf,
  type Layer,
  layers,
  Part,
  type Placement,
  type SectionText,
  type Source,
  sources,
  type Tier,
  tiers,
} from "./part.ts"
export { buildPrompt, type Prompt, type PromptInput } from "./prompt.ts"
export { exampleText, inSectionTag, noteSuffixesIn, suffixFor, tagAttributes, tagSuffix } from "./tags.ts"
