export { type PromptBuilder, promptBuilder } from "./builder.ts"
export { digest } from "./digest.ts"
export { type Block, emptyLayout, extendLayout, type Layout } from "./lay.ts"
export {
  cleanText,
  compareFrames,
  compareParts,
  type Frame,
  frameOf,
  type Layer,
  layers,
  Part,
  type Placement,
  placements,
  type SectionText,
  type Source,
  sources,
  type Tier,
  tiers,
} from "./part.ts"
export { buildPrompt, type Prompt, type PromptInput, withSharedLayout } from "./prompt.ts"
export { exampleText, inSectionTag, noteSuffixesIn, suffixFor, tagAttributes, tagSuffix } from "./tags.ts"
