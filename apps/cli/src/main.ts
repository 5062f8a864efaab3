#!/usr/bin/env node
import { printable } from "@warmline/audit"
import { Command, CommanderError } from "commander"
import manifest from "../../../package.json" with { type: "json" }

interface Module {
  define(command: Command): void
}

// Only the command that runs is imported, which keeps start-up short.
const commands: Record<string, readonly [summary: string, load: () => Promise<Module>]> = {
  demo: ["play a short agent conversation against the simulator", () => import("./commands/demo.ts")],
  render: ["print the prompt of a registry", () => import("./commands/render.ts")],
  check: ["compare a registry with its lockfile", () => import("./commands/check.ts")],
  audit: ["say what broke the cache and what it cost", () => import("./commands/audit.ts")],
  diff: ["show where two requests first part", () => import("./commands/diff.ts")],
  sessions: ["list, inspect, clear and erase stored sessions", () => import("./commands/sessions.ts")],
  simulate: ["serve the provider simulator on loopback", () => import("./commands/simulate.ts")],
}

const program = new Command("warmline").description(manifest.description).version(manifest.version).exitOverride()
const [first, second] = process.argv.slice(2)
for (const [name, [summary, load]] of Object.entries(commands)) {
  const command = program.command(name).description(summary)
  if (name === (first === "help" ? second : first)) (await load()).define(command)
}

// A reader such as `head` may stop early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error
  process.exit()
})

// Exit code 1 is kept for a check that ran and failed. Anything that stops a command from running exits 2.
try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else {
    console.error(`warmline: ${printable(error instanceof Error ? error.message : String(error))}`)
    process.exitCode = 2
  }
}
