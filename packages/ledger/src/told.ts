import type { Tier } from "@warmline/layout"
import type { Note } from "./items.ts"
import { type Checkpoint, type Ledger, listNotes } from "./ledger.ts"
import type { RewriteCause } from "./rewrite-cause.ts"
import { noteText } from "./wording.ts"

export interface ToldNote {
  /** It followed this many of the app's messages, counted from the last compaction block. */
  readonly afterMessages: number
  readonly role: "system" | "user"
  /** As it was sent. */
  readonly text: string
  /** This request was the first to hold it. */
  readonly isNew: boolean
  /** It came after the last marker, to be left out of the next request. */
  readonly isPassing: boolean
  readonly sections: ReadonlyArray<{
    readonly name: string
    readonly as: "whole" | "diff" | "removed"
    /** Why the section was computed, as `inspect` gives it. Undefined in data from format 1. */
    readonly why: string | undefined
    readonly cacheBreak: string | undefined
  }>
}

/** All that warmline added to one request. */
export interface ToldTurn {
  /** When the request left, in epoch milliseconds. */
  readonly time: number
  readonly model: string
  /** The same for requests that follow from each other on one baseline. */
  readonly conversation: string
  /** The system prompt. */
  readonly baseline: ReadonlyArray<{ readonly tier: Tier; readonly text: string; readonly sections: readonly string[] }>
  readonly notes: readonly ToldNote[]
  /** Why this request dropped earlier text, if it did, and the sections that forced it. */
  readonly rewriteCause: RewriteCause | undefined
  readonly rewritten: readonly string[]
}

function turnOf({ item, baseline, notes }: Checkpoint): ToldTurn {
  const describe = (note: Note, isNew: boolean, isPassing: boolean): ToldNote => ({
    ...{
      afterMessages: note.at,
      role: note.role,
      text: noteText(note, note.role, baseline.tagSuffix),
      isNew,
      isPassing,
    },
    sections: note.values.map(({ section, text, edits, why }) => ({
      name: section.name,
      as: text === null ? "removed" : edits ? "diff" : "whole",
      why,
      cacheBreak: section.reason,
    })),
  })
  return {
    time: item.cache.at,
    model: item.cache.model,
    conversation: item.conversation,
    baseline: baseline.blocks.map(({ tier, text }) => ({
      ...{ tier, text },
      sections: baseline.values.flatMap(({ section }) => (section.tier === tier ? [section.name] : [])),
    })),
    // A ledger can hold thousands of turns with as many notes each, so they are listed only for the turns that are read.
    get notes() {
      const isNew = (link: { checkpoint: string; note: Note }): boolean =>
        link.checkpoint === item.id && link.note.number === item.cache.number
      return [
        ...listNotes(notes).map((link) => describe(link.note, isNew(link), false)),
        ...(item.passing ?? []).map((note) => describe(note, true, true)),
      ]
    },
    rewriteCause: item.cause,
    rewritten: item.rewritten ?? [],
  }
}

/** What the model was told by each request that the ledger still has, oldest first. */
export function toldTurns(ledger: Ledger): ToldTurn[] {
  return ledger
    .checkpoints()
    .filter(({ item }) => !item.isMoved)
    .map(turnOf)
}
