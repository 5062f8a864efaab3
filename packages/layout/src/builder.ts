import { cleanText, type Layer, type SectionText } from "./part.ts"
import { buildPrompt, type Prompt } from "./prompt.ts"
import { exampleText } from "./tags.ts"

/** Every method returns a new builder, so a common start can be shared between requests. */
export interface PromptBuilder {
  identity(text: string | null): PromptBuilder
  /** One item of the list of instructions, which keeps the order given. */
  instruction(text: string | null): PromptBuilder
  output(text: string | null): PromptBuilder
  example(user: string, assistant: string): PromptBuilder
  /** Context goes in a block of its own, after the cache boundary, in a tag that carries `name`. */
  context(text: string | null, name?: string): PromptBuilder
  build(): Prompt
}

interface Chain {
  readonly section: SectionText
  readonly before: Chain | undefined
}

function builder(chain: Chain | undefined): PromptBuilder {
  const add = (layer: Layer, text: string | null, name?: string): PromptBuilder => {
    const tier = layer === "context" ? "session" : "global"
    return builder({ section: { name, text, layer, tier, order: (chain?.section.order ?? 0) + 1 }, before: chain })
  }
  return {
    identity: (text) => add("identity", text),
    instruction: (text) => add("instructions", text),
    output: (text) => add("output", text),
    example: (user, assistant) => add("examples", cleanText(user + assistant) && exampleText(user, assistant)),
    context: (text, name = "context") => add("context", text, name),
    build: () => {
      const sections: SectionText[] = []
      for (let link = chain; link; link = link.before) sections.push(link.section)
      return buildPrompt({ sections })
    },
  }
}

/** The layout without a registry. */
export function promptBuilder(): PromptBuilder {
  return builder(undefined)
}
