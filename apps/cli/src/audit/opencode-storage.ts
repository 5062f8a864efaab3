// opencode keeps a message apart from its parts. These join them into the `{ info, parts }` of its exports.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from "node:fs"
import { basename, join } from "node:path"

type Entries = Generator<() => unknown>

export function isSqlite(path: string): boolean {
  const signature = "SQLite format 3\0"
  const start = Buffer.alloc(signature.length)
  const file = openSync(path, "r")
  readSync(file, start)
  closeSync(file)
  return start.toString("latin1") === signature
}

// Only the parts that the audit reads are parsed: the others hold whole files and tool results.
const messagesWithParts = `
  SELECT id, session_id, data, (
    SELECT json_group_array(json(data)) FROM (
      SELECT data FROM part WHERE message_id = message.id AND data LIKE '%"step-finish"%' AND json_valid(data) ORDER BY id
    )
  ) AS parts
  FROM message`

/** Gives nothing for a database that is not opencode's. It only reads, so opencode may be running. */
export function* databaseEntries(path: string): Entries {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite")
  const database = new DatabaseSync(path, { readOnly: true, timeout: 5000 })
  try {
    const has = (table: string, column: string): boolean =>
      database.prepare("SELECT 1 FROM pragma_table_info(?) WHERE name = ?").get(table, column) !== undefined
    const queries = [
      ...(has("message", "data") && has("part", "message_id")
        ? [`${messagesWithParts} ORDER BY time_created, id`]
        : []),
      ...(has("session_message", "seq")
        ? ["SELECT id, session_id, type, data FROM session_message ORDER BY session_id, seq"]
        : []),
    ]
    for (const query of queries) {
      const statement = database.prepare(query)
      for (const { id, session_id, type, data, parts = "[]" } of statement.iterate()) {
        yield () => ({
          info: { role: type, ...JSON.parse(String(data)), id, sessionID: session_id },
          parts: JSON.parse(String(parts)),
        })
      }
    }
  } finally {
    database.close()
  }
}

/** Whether a file is one of the messages in a session's folder. */
export function isMessageFile(path: string): boolean {
  return /(?:^|[\\/])ses_\w+[\\/]msg_\w+\.json$/.test(path)
}

/** Whether a file is a part of a message, which is read with that message. */
export function isPartFile(path: string): boolean {
  return /(?:^|[\\/])msg_\w+[\\/]prt_\w+\.json$/.test(path)
}

function jsonFilesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => join(folder, name))
}

function readJson(path: string): unknown {
  return JSON.parse(new TextDecoder().decode(readFileSync(path)))
}

/** The messages in a session's folder. Their names sort by time. */
export function* folderEntries(folder: string): Entries {
  const allParts = join(folder, "..", "..", "part")
  for (const file of jsonFilesIn(folder)) {
    const id = basename(file, ".json")
    const parts = [join(allParts, id), join(allParts, basename(folder), id)].find((path) => existsSync(path))
    yield () => ({ info: readJson(file), parts: parts === undefined ? [] : jsonFilesIn(parts).map(readJson) })
  }
}
