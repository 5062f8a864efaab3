import { spawn } from "node:child_process"
import { maskSecrets, runGit } from "warmline/sections"
import type { Workspace } from "./workspace.ts"

/** Whole commands, not programs: a flag or a path could make any of them write, or read a secret. */
export const readOnly = ["pwd", "ls", "ls -la", "git status", "git branch", "git log"]

const gitArgs: Record<string, readonly string[]> = {
  status: ["status", "--short", "--branch", "--ignore-submodules=dirty"],
  branch: ["branch", "--list", "--no-color"],
  log: ["log", "--max-count=30", "--no-color", "--format=%h %as %s"],
}

/** The command on one line. A word that is not plain is a JSON string, so two commands never look alike. */
export function spell(command: readonly string[]): string {
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))).join(" ")
}

export interface Exit {
  readonly ok: boolean
  readonly exit: number | string | null
  readonly output: string
}

/** Runs a program with no shell and no input, for two minutes at most. It leaves no process of its group behind. */
export function run(command: readonly string[], cwd: string, signal: AbortSignal, path?: string): Promise<Exit> {
  const [program = "", ...args] = command
  const inherited = Object.entries(process.env).filter(([name]) => !/KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i.test(name))
  const env = { ...Object.fromEntries(inherited), PATH: path ?? process.env.PATH }
  return new Promise<Exit>((resolve, reject) => {
    signal.throwIfAborted()
    // In a session of its own the program has no terminal, so it cannot type an answer to a later question.
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] })
    let output = ""
    const streams = [child.stdout, child.stderr]
    for (const stream of streams) {
      stream.setEncoding("utf8").on("data", (chunk) => (output = (output + chunk).slice(-200_000)))
    }
    const limit = AbortSignal.any([signal, AbortSignal.timeout(120_000)])
    const stop = (): void => {
      try {
        process.kill(-Number(child.pid), "SIGKILL")
      } catch {
        // The group has already ended, or this is Windows, which has none.
        child.kill("SIGKILL")
      }
    }
    const finish = (exit: Exit["exit"]): void => {
      limit.removeEventListener("abort", abort)
      for (const stream of streams) stream.destroy()
      const masked = maskSecrets(output)
      resolve({ ok: exit === 0, exit, output: masked.length > 20_000 ? `[cut]\n${masked.slice(-20_000)}` : masked })
    }
    const abort = (): void => {
      stop()
      finish(signal.aborted ? "interrupted" : "timed out")
    }
    limit.addEventListener("abort", abort)
    child.on("error", reject).on("exit", stop)
    child.on("close", (code, killedBy) => finish(code ?? killedBy))
  })
}

export async function runReadOnly(command: readonly string[], { root }: Workspace, signal: AbortSignal): Promise<Exit> {
  const args = command[0] === "git" && gitArgs[command[1] ?? ""]
  return args ? { ok: true, exit: 0, output: await runGit(root, args, { signal }) } : run(command, root, signal)
}
