import { digest } from "@warmline/layout"
import type { AppTools, StoredTool, ToolListItem } from "@warmline/ledger"
import {
  canonical,
  type DigestedItem,
  type ParsedRequest,
  type RequestDigester,
  type RequestDigests,
} from "@warmline/request"

interface Read<Message, Tool> {
  readonly request: ParsedRequest<Message, Tool>
  readonly digests: RequestDigests
}

/** By the digest of a list's last tool, which the digester keeps while the list stays the same. Sessions share these. */
const stored = new WeakMap<DigestedItem, readonly StoredTool[]>()

/** A request's tools, as the planner takes them. */
export function appToolsOf<Message, Tool>({ request, digests }: Read<Message, Tool>, canWait: boolean): AppTools {
  const { format } = request
  const last = digests.tools.at(-1)
  const listDigest = String(last?.history)
  const rules = format.toolChanges
  if (!rules) return { digest: listDigest }
  const tools =
    (last && stored.get(last)) ??
    request.tools.map((tool) => ({
      name: format.toolName(tool),
      digest: digest(canonical(format.neutralTool(tool).content)),
      json: JSON.stringify(format.markTool(tool, undefined)),
      ...(!rules.canChange(tool) && { isFixed: true as const }),
    }))
  if (last) stored.set(last, tools)
  const { spelling, betas } = rules
  const id = digest(`${spelling} ${betas} ${last?.prefix}`)
  const list: ToolListItem = { type: "tools", id, digest: listDigest, spelling, betas, tools }
  return {
    digest: listDigest,
    changes: { ...rules, list, canWait, deferredNames: request.deferredTools.map(format.toolName) },
  }
}

/** The request with a stored list in place of the app's. A marker of the app's moves to its last tool. */
export function withToolList<Message, Tool>(
  { request, digests }: Read<Message, Tool>,
  list: ToolListItem,
  digester: RequestDigester,
): Read<Message, Tool> {
  const { format } = request
  const ttl = digests.tools.find(({ markers }) => markers)?.markers?.[0]?.ttl
  const tools = list.tools.map(({ json }, index) =>
    format.markTool(JSON.parse(json), index === list.tools.length - 1 ? ttl : undefined),
  )
  return { request: { ...request, tools }, digests: { ...digests, tools: digester.digestSentTools(format, tools) } }
}
