import type { SectionState } from "@warmline/audit"
import type { Value } from "@warmline/ledger"

/** What an audit record keeps of a value. The audit only asks whether a text changed, so a short digest is enough. */
export function stateOf({ section: { name, reason }, digest: whole }: Value): SectionState {
  const digest = whole.slice(0, 12)
  return reason ? { name, digest, reason } : { name, digest }
}
