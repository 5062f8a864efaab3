import type { ToolChangeFormat } from "@warmline/request"
import { claudeToolRules } from "../anthropic/tool-changes.ts"
import type { Destination } from "./route.ts"
import type { LanguageModel, Message, Params, Tool } from "./types.ts"

// A provider silently drops an option that it does not know, and the model would then have the wrong tools. So changes
// go only through a provider that is known to be new enough.

/** By a model's `provider`, the first release of its package that sends changes as warmline needs them. */
const firstReleases = new Map([
  ["anthropic.messages", "4.0.111"],
  ["openai.responses", "4.0.43"],
])

type GetHeaders = () => unknown
const userAgents = new WeakMap<GetHeaders, string>()

/** Whether the model's provider passes tool changes on. Its release shows only in the headers that it would send. */
export async function passesToolChanges(model: LanguageModel): Promise<boolean> {
  const first = firstReleases.get(model.provider)
  const getHeaders = (model as { config?: { headers?: GetHeaders } }).config?.headers
  if (!first || typeof getHeaders !== "function") return false
  if (!userAgents.has(getHeaders)) {
    const headers = (await getHeaders()) as Record<string, string | undefined> | undefined
    userAgents.set(getHeaders, headers?.["user-agent"] ?? "")
  }
  const [, release] = /ai-sdk[-/](?:anthropic|openai)\/([\d.]+)/.exec(userAgents.get(getHeaders) ?? "") ?? []
  return release !== undefined && release.localeCompare(first, "en", { numeric: true }) >= 0
}

type Format = ToolChangeFormat<Message, Tool>

function forAnthropic({ route }: Destination, { prompt, toolChoice, responseFormat }: Params): Format {
  return {
    ...claudeToolRules(route),
    spelling: "ai-sdk anthropic",
    // For these the provider may send a list of its own making.
    needsOwnList:
      toolChoice?.type === "tool" ||
      responseFormat?.type === "json" ||
      prompt.some(({ providerOptions }) => providerOptions?.anthropic?.toolChanges),
    // The provider adds a beta for a tool with examples or callers.
    canChange: (tool) =>
      tool.type === "function" && !tool.inputExamples && !tool.providerOptions?.anthropic?.allowedCallers,
    message({ define, restore, remove }) {
      const toolChanges = [
        ...remove.map((toolName) => ({ type: "tool_removal", toolName })),
        ...restore.map((toolName) => ({ type: "tool_addition", toolName })),
        ...define.map((tool) => ({ type: "tool_addition", tool })),
      ]
      return { role: "system", content: "", providerOptions: { anthropic: { toolChanges } } }
    },
  }
}

/** The provider has no update for tools, and drops a tool that the history defines once `allowedTools` leaves it out. */
function forOpenAI({ own }: Destination, { tools = [], toolChoice }: Params): Format {
  const canChange = (tool: Tool): boolean => tool.type === "function" && !tool.providerOptions?.openai
  return {
    ...{ spelling: "ai-sdk openai", betas: [], defines: undefined, canChange },
    withdraws: tools.length > 0 && tools.every(canChange) ? "choice" : undefined,
    needsOwnList: toolChoice?.type === "tool" || own.allowedTools !== undefined,
  }
}

export function toolChangesFor(destination: Destination, params: Params): Format | undefined {
  const { dialect, route } = destination
  if (dialect.name === "anthropic" && route.toolChanges) return forAnthropic(destination, params)
  return dialect.name === "openai" && route.allowedTools ? forOpenAI(destination, params) : undefined
}
