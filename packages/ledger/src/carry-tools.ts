import { digest } from "@warmline/layout"
import { type CarriedOver, type CarryInput, carryOver } from "./carry-over.ts"
import type { Note, ToolListItem } from "./items.ts"
import type { Checkpoint, Ledger } from "./ledger.ts"
import { inheritedNotes } from "./locate.ts"
import type { PlannerInput } from "./planner-input.ts"
import { holdsToolChanges, listToKeep, type ToolUpdate, toolUpdate } from "./tools.ts"

// Which list of tools a request sends: its conversation's first one if that can be done, and otherwise the app's.

export type ToolDelivery = "appended" | "restricted" | "new-list"

export interface SentTools extends ToolUpdate {
  /** The list to send, with its betas. Undefined where the app's is sent and not stored. */
  readonly list: ToolListItem | undefined
  /** See `CacheState.tools`. */
  readonly shortDigest: string
  readonly delivery: ToolDelivery | undefined
}

export interface CarriedWithTools extends CarriedOver {
  readonly tools: SentTools
  /** See `CheckpointItem.frame`. */
  readonly frame: string
  /** The provider can read what the previous request left: nothing before the history has changed, and it has not expired. */
  readonly isWarm: boolean
  /** The tools or the app's own system prompt are not those of the previous request. */
  readonly isReframed: boolean
  /** How many of the messages the provider has cached, if nothing is dropped. */
  readonly cachedLength: number
}

type Carry = Omit<CarryInput, "cachedLength" | "isVoid">
type Carried = Omit<CarriedWithTools, "tools">

const shorten = (toolsDigest: string): string => toolsDigest.slice(0, 10)

function frameOf(baseline: string, toolsDigest: string, { ownSystem }: PlannerInput): string {
  return digest(`${baseline} ${toolsDigest} ${ownSystem}`)
}

function hasFrame({ item, baseline }: Checkpoint, toolsDigest: string, input: PlannerInput): boolean {
  return item.frame === frameOf(baseline.id, toolsDigest, input)
}

/** Whether the provider may still hold what the previous request left. */
function isLive({ input, position: { previous } }: Carry): boolean {
  const left = previous?.item.cache
  return left?.model === input.modelId && input.now < input.expiryOf(left)
}

/** What is carried over by a request that lists the tools with this digest. */
function carryUnder(ledger: Ledger, carry: Carry, toolsDigest: string, isVoid: CarryInput["isVoid"]): Carried {
  const { input, position } = carry
  const { previous, start, shared } = position
  const isReframed = previous !== undefined && !hasFrame(previous, toolsDigest, input)
  const isWarm = isLive(carry) && !isReframed
  const cachedLength = isWarm ? Math.min(shared, start + (previous?.item.cache.cachedLength ?? shared)) : 0
  const carried = carryOver(ledger, { ...carry, cachedLength, isVoid })
  return { ...carried, isReframed, isWarm, cachedLength, frame: frameOf(carried.baseline.id, toolsDigest, input) }
}

function withFirstList(ledger: Ledger, carry: Carry): CarriedWithTools | undefined {
  const { input, position, isOpen } = carry
  const { source, start, stableEnd } = position
  // Dropping notes has to wait for a request that can tell them again.
  const list = listToKeep(input, position, isLive(carry) || !isOpen)
  if (!list || !source || !hasFrame(source, list.digest, input)) return undefined
  // A change that no reply follows is replaced, and not followed by a second.
  const isVoid = ({ at, tools }: Note): boolean =>
    tools !== undefined && start + at >= stableEnd && tools.leadsTo !== input.tools.digest
  const carried = carryUnder(ledger, carry, list.digest, isVoid)
  // Under a new baseline the history is written again anyway.
  if (carried.baseline.id !== source.baseline.id) return withOwnList(carry, carried)
  const update = toolUpdate(input, position, list, carried.notes)
  if (!update || (update.change && !isOpen)) return undefined
  const delivery = update.change ? "appended" : update.isRestricted ? "restricted" : undefined
  return { ...carried, tools: { ...update, list, delivery, shortDigest: shorten(list.digest) } }
}

function withOwnList(carry: Carry, carried: Carried): CarriedWithTools {
  const { input, position } = carry
  const { tools, modelId } = input
  const { source, previous } = position
  const frame = frameOf(carried.baseline.id, tools.digest, input)
  // Betas are part of what is cached, so a conversation that began without them does not gain them as it goes on.
  const goesOnWithout =
    source?.item.frame === frame && !source.tools && (position.isRepeat || source.item.cache.model === modelId)
  const list = tools.changes?.list
  const isStored = list?.tools.length && !(goesOnWithout && list.betas.length > 0)
  const shortDigest = shorten(tools.digest)
  const isNew =
    (previous?.item.cache.tools ?? shortDigest) !== shortDigest || holdsToolChanges(inheritedNotes(input, position))
  return {
    ...{ ...carried, frame },
    tools: {
      ...{ shortDigest, change: undefined, isRestricted: false },
      list: isStored ? list : undefined,
      delivery: isNew ? "new-list" : undefined,
    },
  }
}

export function carryWithTools(ledger: Ledger, carry: Carry): CarriedWithTools {
  const kept = withFirstList(ledger, carry)
  if (kept) return kept
  const carried = carryUnder(ledger, carry, carry.input.tools.digest, ({ tools }) => tools !== undefined)
  const sent = withOwnList(carry, carried)
  const isToBlame = sent.tools.delivery && isLive(carry) && (sent.cause ?? "dead-text") === "dead-text"
  return isToBlame ? { ...sent, cause: "tools", rewritten: [] } : sent
}
