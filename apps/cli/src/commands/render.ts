import { printable, table } from "@warmline/audit"
import { buildPrompt } from "@warmline/layout"
import { estimateTokens } from "@warmline/models"
import { type Command, Option } from "commander"
import { answerProbe, ctxHelp, describeInputs, moduleHelp, type Probe, probe, type Sample } from "../probe.ts"

interface Options {
  readonly ctx?: string
  readonly json?: true
  readonly probe?: string
}

function summarize(sample: Sample, { declared }: Probe) {
  const values = new Map([...sample.sections, ...sample.userSections].map((section) => [section.name, section]))
  const sections = declared.map(({ name, tier, layer, placement, cacheBreak }) => {
    const { text = "", fingerprint = null } = values.get(name) ?? {}
    return { name, tier, layer, placement, cacheBreak, tokens: estimateTokens(text.length), fingerprint }
  })
  return { sample: describeInputs(sample), ...buildPrompt(sample), sections }
}

function describe(prompt: ReturnType<typeof summarize>): string {
  const block = (title: string, text: string): string =>
    `--- ${title}, ~${estimateTokens(text.length)} tokens ---\n${text}`
  const rows = prompt.sections.map((section) => [
    section.name,
    section.placement === "user" ? "user message" : section.tier,
    section.layer,
    String(section.tokens),
    section.fingerprint ?? "(empty)",
    section.cacheBreak ? `volatile: ${section.cacheBreak}` : "",
  ])
  const totals = [
    ["system prompt", `~${estimateTokens(prompt.text.length)} tokens`],
    ["fingerprint", prompt.fingerprint],
    ["prefix fingerprint", prompt.prefixFingerprint],
  ]
  return [
    ...(prompt.sample ? [`=== ${prompt.sample} ===`] : []),
    ...prompt.blocks.map(({ tier, text }) => block(tier, text)),
    ...(prompt.userText ? [block("user message", prompt.userText)] : []),
    table([["section", "tier", "layer", "~tokens", "fingerprint", ""], ...rows], [3]),
    table(totals),
  ].join("\n\n")
}

export function define(command: Command): void {
  command
    .argument("<module>", moduleHelp)
    .option("--ctx <file>", ctxHelp)
    .option("--json", "print JSON, one item for each context")
    .addOption(new Option("--probe <json>").hideHelp())
    .action(async (module: string, options: Options) => {
      if (options.probe !== undefined) return answerProbe(module, JSON.parse(options.probe))
      const found = await probe(module, { ctx: options.ctx })
      const prompts = found.samples.map((sample) => summarize(sample, found))
      if (options.json) console.log(JSON.stringify(prompts, null, 2))
      else console.log(printable(prompts.map(describe).join("\n\n").replaceAll("\r\n", "\n")))
    })
}
