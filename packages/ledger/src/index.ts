export { movedCheckpoints, movedTurns } from "./background-compaction.ts"
export { completeBaseline } from "./baseline.ts"
export type { ToolDelivery } from "./carry-tools.ts"
export { type Decision, decide } from "./decide.ts"
export { addCounts, type Counts } from "./habits.ts"
export { insertNotes } from "./insert-notes.ts"
export type {
  BaselineItem,
  CheckpointItem,
  LogItem,
  Note,
  ReplyItem,
  SentBlock,
  StoredTool,
  ToldValue,
  ToolListItem,
} from "./items.ts"
export {
  BaselineItemSchema,
  CheckpointItemSchema,
  NoteSchema,
  ReplyItemSchema,
  SentBlockSchema,
  ToldValueSchema,
  ToolListItemSchema,
} from "./items.ts"
export { Ledger } from "./ledger.ts"
export {
  chooseLifetimes,
  chooseRenewals,
  type LifetimeInputs,
  type Lifetimes,
} from "./lifetimes.ts"
export { lineDiff } from "./line-diff.ts"
export { staysPlain } from "./locate.ts"
export { markRequest } from "./mark.ts"
export { original, replyItem, segmentsOf } from "./match.ts"
export type { AppTools, LedgerMessage, PlannerInput } from "./planner-input.ts"
export type { CacheState, TrimState } from "./planner-state.ts"
export { renewalMargin, type Sizes } from "./renewals.ts"
export { conversationItems, itemsForFork, itemsToRetain } from "./retain.ts"
export { type CurrentValue, holdsRevoked, type Present } from "./revoke.ts"
export { type RewriteCause, rewriteCauses } from "./rewrite-cause.ts"
export { type ToldNote, type ToldTurn, toldTurns } from "./told.ts"
export { chooseTrim, cutFurther, keptIndexes, previousTrim, type TrimInput } from "./trim.ts"
export { type Declared, type Value, ValueSchema } from "./values.ts"
export { itemOverhead, itemValues, textWeight, valueOverhead } from "./weight.ts"
export { type Describe, isBaseline } from "./wording.ts"
