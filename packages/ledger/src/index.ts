export { type Decision, decide } from "./decide.ts"
export { insertNotes } from "./insert-notes.ts"
export type {
  BaselineItem,
  CacheState,
  CheckpointItem,
  LogItem,
  Note,
  ReplyItem,
  SentBlock,
  ToldValue,
} from "./items.ts"
export {
  BaselineItemSchema,
  CheckpointItemSchema,
  NoteSchema,
  ReplyItemSchema,
  SentBlockSchema,
  ToldValueSchema,
} from "./items.ts"
export { Ledger } from "./ledger.ts"
export { chooseLifetimes, type Lifetimes, type Sizes, sessionKind } from "./lifetimes.ts"
export { markRequest } from "./mark.ts"
export { type LedgerMessage, original, replyItem, segmentsOf } from "./match.ts"
export { Pauses, renewalMargin } from "./pauses.ts"
export { conversationItems, itemsForFork, itemsToRetain } from "./retain.ts"
export { type CurrentValue, holdsRevoked, type Present, type RewriteCause } from "./revoke.ts"
export { type Declared, type Value, ValueSchema } from "./values.ts"
export { itemOverhead, itemValues, textWeight, valueOverhead, valuesWeight } from "./weight.ts"
export { type Describe, isBaseline } from "./wording.ts"
