import type { Ttl } from "@warmline/models"
import { baseModelId } from "@warmline/models"
import { betaOf, isTurnScoped, type MessagesRequest } from "./anthropic-request.ts"
import { definitionOf, isDeferred } from "./anthropic-tools.ts"
import { Binding, isCompaction, isSignedByClaude, isThinking, roleKey, startOf } from "./binding.ts"
import { blocksOf, type Exchange } from "./exchange.ts"
import { chain, type Facts, keyOf, looseKeyOf, ttlOf } from "./measure.ts"
import { refuse } from "./refusal.ts"
import type { ContentBlock, Json, WireMessage } from "./types.ts"

/** The prefix that ends with one block. */
export interface Prefix {
  readonly key: number
  readonly tokens: number
  /** Counts steps of the lookback. Adjacent tool calls share one, as do adjacent results. */
  readonly position: number
  ttl: Ttl | undefined
}

/** A request as the cache sees it. */
export interface Rendered {
  readonly prefixes: readonly Prefix[]
  readonly tokens: number
  /** How many of the prefixes end in `tools` or `system`. */
  readonly headLength: number
  /** For diagnostics: each part's key, whatever comes before it. */
  readonly parts: { readonly model: string; readonly tools: number; readonly system: number; readonly settings: number }
  readonly binding: Binding
  /** The paths of the thinking blocks that were dropped at the request's wish. */
  readonly dropped: readonly string[]
}

const mostMarkers = 4
const stripsOldThinking = /^claude-(?:3|haiku-4|sonnet-4(?:-[05])?$|opus-4(?:-[01])?$)/
const neutralBetas = new Set<string>([betaOf.threads, betaOf.onDemand])

/** The settings that invalidate the cache from `tools`, from `system` and from `messages` on. */
function settingKeys(request: MessagesRequest, exchange: Exchange): [number, number, number] {
  const { thinking, output_config: output, tools, tool_choice: choice } = request
  const mode = thinking?.type === "disabled" ? undefined : thinking?.type
  const betas = [...new Set(exchange.betas)].filter((beta) => !neutralBetas.has(beta)).sort()
  let citations = false
  let images = false
  let inlineTools = false
  for (const { content } of request.messages) {
    if (typeof content === "string") continue
    for (const block of content ?? []) {
      citations ||= (block.citations as Json | undefined)?.enabled === true
      inlineTools ||= definitionOf(block) !== undefined
      images ||= block.type === "image" || (Array.isArray(block.content) && exchange.measure(block).image)
    }
  }
  // The first tool brings the provider's own instructions on tool use, which stand at the very start.
  const firstTools = inlineTools && !tools?.length
  const webTools = tools?.filter(isWebTool).map((tool) => exchange.measure(tool).exact)
  return [
    keyOf([baseModelId(request.model), mode, thinking?.budget_tokens, output?.effort ?? "high", firstTools]),
    keyOf([webTools ?? [], citations, request.speed === "fast", output?.format]),
    looseKeyOf([choice ?? { type: "auto" }, images, betas, request.context_management]),
  ]
}

function isWebTool(tool: Json): boolean {
  return /^web_(?:search|fetch)_/.test(String(tool.type))
}

function checkMarkers(ttls: readonly Ttl[]): void {
  if (ttls.length > mostMarkers) {
    refuse(`A maximum of ${mostMarkers} blocks with cache_control may be provided. Found ${ttls.length}.`)
  }
  if (ttls.includes("5m") && ttls.indexOf("5m") < ttls.lastIndexOf("1h")) {
    refuse("cache_control: a ttl='1h' block must not come after a ttl='5m' block")
  }
}

/** Lays a request out in prefixes, and refuses bad blocks, markers and thinking. The server empties `cleared` blocks. */
export function render(
  request: MessagesRequest,
  exchange: Exchange,
  mergesToolBlocks: boolean,
  cleared?: ReadonlySet<Json>,
): Rendered {
  const { messages } = request
  const settings = settingKeys(request, exchange)
  const prefixes: Prefix[] = []
  const ttls: Ttl[] = []
  let key = settings[0]
  let tokens = 0
  let position = 0
  let lastType: unknown
  let markable: Prefix | undefined

  const add = (block: Json, facts: Facts, role: number): void => {
    const merged = block.type === lastType && (lastType === "tool_use" || lastType === "tool_result")
    if (!(merged && mergesToolBlocks)) position++
    lastType = block.type
    key = chain(key, cleared?.has(block) ? role : facts.exact + role)
    if (!cleared?.has(block)) tokens += facts.tokens
    prefixes.push({ key, tokens, position, ttl: facts.markers.at(-1) })
  }
  const addHead = (blocks: readonly Json[]): [exact: number, loose: number] => {
    const keys: [number, number] = [0, 0]
    for (const block of blocks) {
      const facts = exchange.measure(block)
      if (facts.blank) refuse("system: text content blocks must contain non-whitespace text")
      if (isDeferred(block) && block.cache_control) refuse("tools: a deferred tool cannot carry cache_control")
      if (isDeferred(block)) continue
      ttls.push(...facts.markers)
      keys[0] = chain(keys[0], facts.exact)
      keys[1] = chain(keys[1], facts.loose)
      if (!isWebTool(block)) add(block, facts, 0)
      else if (facts.markers[0] && markable) markable.ttl ??= facts.markers[0]
      markable = prefixes.at(-1)
    }
    return keys
  }

  const tools = addHead(request.tools ?? [])
  key = chain(key, settings[1])
  const system = addHead(blocksOf(request.system || []))
  const headLength = prefixes.length
  key = chain(key, settings[2])
  if (request.tools?.length) tokens += exchange.framing.tools

  const binding = new Binding(chain(tools[1], system[1]), exchange)
  const dropped: string[] = []
  // A deferred tool enters the prompt where a `tool_addition` names it.
  const deferred = new Map(request.tools?.filter((tool) => tool.defer_loading).map((tool) => [tool.name, tool]))
  const [firstMessage, firstBlock] = startOf(messages)
  const lastUser = messages.findLastIndex((message) => message.role === "user")
  const thinkingFrom = stripsOldThinking.test(baseModelId(request.model))
    ? messages.findLastIndex((m) => m.role === "user" && blocksOf(m.content).some((b) => b.type !== "tool_result"))
    : 0

  const keepsThinking = (block: ContentBlock, at: number, index: number): boolean => {
    const path = `messages.${at}.content.${index}`
    if (exchange.model.checksSignatures && !isSignedByClaude(block)) {
      refuse(`${path}: Invalid \`signature\` in \`thinking\` block`)
    }
    if ((dropped.length === 0 && binding.accepts(block)) || !exchange.model.bindsThinking) return at >= thinkingFrom
    if (request.thinking?.block_binding?.prefix_mismatch_behavior !== "drop_block") {
      refuse(`${path}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`)
    }
    dropped.push(path)
    return false
  }

  for (let at = 0; at < messages.length; at++) {
    const message = messages[at] as WireMessage
    const role = roleKey(message)
    const blocks = message.output_config && !message.content?.length ? [{ type: "effort" }] : blocksOf(message.content)
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index] as ContentBlock
      const facts = exchange.measure(block)
      const marked = facts.markers.length > 0
      if (facts.blank) refuse(`messages.${at}.content.${index}: text content blocks must contain non-whitespace text`)
      if (marked && (isThinking(block) || (block.type === "text" && facts.markers.length > +!!block.cache_control))) {
        refuse(`messages.${at}.content.${index}: cache_control cannot be set on thinking or on a citation`)
      }
      if (marked) ttls.push(...facts.markers)
      if (at < firstMessage || (at === firstMessage && index < firstBlock)) continue
      if (isThinking(block)) {
        if (keepsThinking(block, at, index)) add(block, facts, role)
        continue
      }
      if (block.type === "compaction" && !isCompaction(block)) continue
      const loaded = block.type === "tool_addition" && deferred.get((block.tool as Json | undefined)?.name)
      if (loaded) {
        const definition = exchange.measure(loaded)
        key = chain(key, definition.exact)
        tokens += definition.tokens
        binding.pass(block, role, definition.loose)
      }
      binding.pass(block, role, facts.loose)
      if (isTurnScoped(message) && at < lastUser) position++
      else add(block, facts, role)
      if (!isTurnScoped(message)) markable = prefixes.at(-1)
    }
  }

  if (request.cache_control && markable) {
    const ttl = ttlOf(request.cache_control)
    if (markable.ttl && markable.ttl !== ttl) refuse("cache_control: the last block has a marker with another ttl")
    if (!markable.ttl || ttls.length === mostMarkers) ttls.push(ttl)
    markable.ttl = ttl
  }
  checkMarkers(ttls)

  const model = `${baseModelId(request.model)} ${request.speed === "fast"}`
  const parts = { model, tools: tools[0], system: system[0], settings: settings.reduce(chain) }
  return { prefixes, tokens: tokens + exchange.framing.end, headLength, parts, binding, dropped }
}
