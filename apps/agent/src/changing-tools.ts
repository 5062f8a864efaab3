import { lstatSync, unlinkSync } from "node:fs"
import { basename, dirname, join, relative, resolve } from "node:path"
import * as Schema from "effect/Schema"
import { applyPatch } from "./patch.ts"
import { readOnly, run, runReadOnly, spell } from "./run.ts"
import { type Runtime, tool } from "./tool.ts"

const reason = Schema.NonEmptyString.check(Schema.isMaxLength(300))
const Edit = Schema.Struct({ find: Schema.NonEmptyString, replace: Schema.String })
const listOf = <Item>(item: Schema.Codec<Item>) => Schema.Array(item).check(Schema.isMinLength(1))

function requireImplement({ conversation }: Runtime): void {
  if (conversation.mode === "implement") return
  throw new Error("Investigate mode changes nothing. Only the person can switch, with /mode implement.")
}

export const applyPatchTool = tool(
  "apply_patch",
  "Changes every file or none. For a file that you have read, give `edits`: each `find` must occur exactly once. For a new file, give its text as `create`.",
  Schema.Struct({
    files: listOf(
      Schema.Struct({
        path: Schema.String,
        edits: Schema.optionalKey(listOf(Edit)),
        create: Schema.optionalKey(Schema.String),
      }),
    ),
  }),
  async ({ files }, runtime) => {
    requireImplement(runtime)
    applyPatch(files, runtime.workspace, runtime.conversation.seen)
    return { changed: files.map(({ path }) => path) }
  },
)

export const deleteFileTool = tool(
  "delete_file",
  "Deletes one file, if the person agrees. They are shown your reason.",
  Schema.Struct({ path: Schema.String, reason }),
  async ({ path, reason }, runtime) => {
    requireImplement(runtime)
    const { workspace, terminal } = runtime
    const find = (): string => {
      workspace.locate(path)
      // A link is deleted itself, and not what it points to.
      const given = resolve(workspace.root, path)
      if (lstatSync(given).isDirectory()) throw new Error(`${path} is a directory.`)
      return join(workspace.locate(dirname(given)), basename(given))
    }
    const file = find()
    const { ctimeMs, size } = lstatSync(file)
    const risk = `Its ${size} bytes are gone for good, unless git has them.`
    await terminal.confirm({ action: spell(["delete", relative(workspace.root, file)]), reason, risk })
    if (find() !== file || lstatSync(file).ctimeMs !== ctimeMs) throw new Error(`${path} changed in the meantime.`)
    unlinkSync(file)
    return { deleted: path }
  },
)

export const runCommandTool = tool(
  "run_command",
  `Runs a program in the workspace, with no shell: give it and its arguments as a list. Exactly these run at once: ${readOnly.join(", ")}. Any other waits for the person, who is shown your reason.`,
  Schema.Struct({ command: listOf(Schema.String), reason }),
  async ({ command, reason }, runtime) => {
    const { workspace, terminal, signal, path } = runtime
    const action = spell(command)
    if (readOnly.includes(action)) return runReadOnly(command, workspace, signal)
    requireImplement(runtime)
    if (action.length > 1000) throw new Error("The command is too long for a person to check. Put it in a file.")
    const risk = "It runs as you, with no sandbox: it can read, change or send anything that you can."
    await terminal.confirm({ action, reason, risk })
    return run(command, workspace.root, signal, path)
  },
)
