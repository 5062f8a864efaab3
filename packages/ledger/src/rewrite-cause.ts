/**
 * Why a request dropped text that the conversation had been sent, by a new baseline or by cutting earlier notes.
 *
 * - `inputs`: the values of the section's `uses` changed.
 * - `removed`: the section was withdrawn or removed, or became null.
 * - `clear`: superseded text was dropped after `clear()`.
 * - `on-change`: the section says `onChange: "rewrite"`.
 * - `placement`: the section moved between the system prompt and user text.
 * - `outage`: the store was down, so text that might have been erased was dropped.
 * - `forged-tag`: the app's text held the conversation's note tag, so a new one was chosen. No section is named.
 * - `dead-text`: superseded text had cost more to read than dropping it does, or had grown too large.
 * - `plain`: the conversation was refused once, so every change is made in the system prompt.
 * - `trim`: the app's `trim` option dropped or cleared messages. No section is named.
 * - `tools`: the app's list of tools was sent, since its change could not be told in the history. No section is named.
 * - `lost`: the store has lost a shared text of the baseline, and this worker could not make it again. No section is named.
 */
export type RewriteCause = (typeof rewriteCauses)[number]
export const rewriteCauses = [
  "inputs",
  "removed",
  "clear",
  "on-change",
  "placement",
  "outage",
  "forged-tag",
  "dead-text",
  "plain",
  "trim",
  "tools",
  "lost",
] as const
