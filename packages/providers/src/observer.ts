import type { HistoryReader } from "@warmline/audit/history"
import type { Outcome, Outline } from "@warmline/audit/outline"
import type { Circumstances } from "@warmline/audit/outlining"
import type { CallRecord } from "@warmline/audit/record"
import { createRecorder } from "@warmline/audit/recorder"
import { warner } from "@warmline/core/options"
import { deliver } from "@warmline/core/recorder"
import { sessionRef } from "@warmline/core/session-id"
import type { SessionId } from "@warmline/core/session-key"
import { AnyFunction, optionsGuard } from "@warmline/core/validate"
import * as Schema from "effect/Schema"

export interface ObserveOptions {
  /** Gets a record of each answered call: hashes and sizes, never text. If it fails, the call does not. */
  readonly onRecord: (record: CallRecord) => unknown
  /** Labels the records. Without it, conversations are told apart by their histories. */
  readonly session?: SessionId | undefined
  /** Default `Date.now`. */
  readonly now?: (() => number) | undefined
}

/** Describes a request, and gives the function that records it once it is answered. Neither ever throws. */
export type Observer = <Message, Tool>(
  outline: (reader: HistoryReader, circumstances: Circumstances) => Outline<Message, Tool>,
) => (outcome: () => Outcome) => void

const checkOptions = optionsGuard(
  "observe",
  Schema.Struct({ onRecord: AnyFunction, session: Schema.optional(Schema.Unknown), now: Schema.optional(AnyFunction) }),
)

export function createObserver(options: ObserveOptions): Observer {
  checkOptions(options)
  const { onRecord, now = () => Date.now() } = options
  const session = options.session === undefined ? undefined : sessionRef(options.session).id
  const recorder = createRecorder()
  const warn = warner()
  return (outline) => {
    try {
      const draft = recorder.describe(outline(recorder.reader, { time: now(), session }))
      return (outcome) =>
        deliver(() => onRecord(recorder.finish(draft, { answered: now(), ...outcome() })), undefined, warn)
    } catch (error) {
      warn(error)
      return () => {}
    }
  }
}
