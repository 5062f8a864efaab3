import { existsSync, readdirSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"

export interface AgentLogs {
  readonly agent: string
  readonly paths: readonly string[]
}

function entriesOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : []
}

/** Where each agent keeps its logs. These name the logs alone, since an agent's credentials lie beside them. */
function usualPlaces(): AgentLogs[] {
  const { env } = process
  const home = homedir()
  const claude = env.CLAUDE_CONFIG_DIR
    ? [env.CLAUDE_CONFIG_DIR]
    : [join(home, ".claude"), join(env.XDG_CONFIG_HOME || join(home, ".config"), "claude")]
  const codex = env.CODEX_HOME || join(home, ".codex")
  const pi = env.PI_CODING_AGENT_SESSION_DIR || join(env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"), "sessions")
  const opencode = join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode")
  const databases = env.OPENCODE_DB
    ? [env.OPENCODE_DB]
    : entriesOf(opencode).filter((name) => /^opencode.*\.db$/.test(name))
  const gemini = join(env.GEMINI_CLI_HOME || home, ".gemini", "tmp")
  return [
    { agent: "Claude Code", paths: claude.map((folder) => join(folder, "projects")) },
    { agent: "Codex", paths: [join(codex, "sessions"), join(codex, "archived_sessions")] },
    { agent: "pi", paths: [pi] },
    { agent: "opencode", paths: [...databases, join("storage", "message")].map((name) => resolve(opencode, name)) },
    { agent: "Gemini CLI", paths: entriesOf(gemini).map((project) => join(gemini, project, "chats")) },
  ]
}

/** The places in which this user's agents have left logs. Throws if there is none. */
export function findAgentLogs(): AgentLogs[] {
  const places = usualPlaces()
  const found = places
    .map(({ agent, paths }) => ({ agent, paths: paths.filter((path) => existsSync(path)) }))
    .filter(({ paths }) => paths.length > 0)
  if (found.length > 0) return found
  const agents = places.map(({ agent }) => agent).join(", ")
  throw new Error(
    `Found no logs in the usual folders of ${agents}. Give files, folders, - for standard input, or --store <url>.`,
  )
}
