import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync } from "node:fs"
import { mkdtemp, rm, writeFile } from "node:fs/promises"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { contextLength, tinyModel } from "./model.ts"
import { type TemplateName, templates } from "./templates.ts"

const host = "127.0.0.1"
const startupMillis = 45_000

export interface LlamaServer {
  /** The base address for Anthropic's SDK. OpenAI's takes it with `/v1` added. */
  readonly url: string
  /** The prompt that the template makes of a Chat Completions request. Rejects if the template refuses it. */
  renderedPrompt(body: object): Promise<string>
  /** The prompt of the last request on either API, as the server holds it. */
  lastPrompt(): Promise<string>
  stop(): Promise<void>
}

/** The program that `WARMLINE_LLAMA_SERVER` names, or else the one on PATH, or undefined. */
export function findLlamaServer(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "llama-server"))
  return process.env.WARMLINE_LLAMA_SERVER || onPath.find((path) => existsSync(path))
}

/** Waits until the model is loaded, and gives the address that the server chose. */
async function listeningUrl(child: ChildProcess): Promise<string> {
  let log = ""
  child.stderr?.on("data", (chunk) => {
    log = (log + chunk).slice(-4000)
  })
  await once(child, "spawn")
  const signal = AbortSignal.timeout(startupMillis)
  while (child.exitCode === null && child.signalCode === null && !signal.aborted) {
    const url = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log)?.[1]
    if (url && (await fetch(`${url}/health`, { signal })).ok) return url
    await sleep(50)
  }
  throw new Error(`llama-server did not start. Its last output:\n${log}`)
}

/**
 * Starts a real llama.cpp server on a tiny generated model. It has one slot, so its cache holds the last request alone.
 * A reply runs to the request's `max_tokens`, or to 16 tokens if there is none.
 */
export async function startLlamaServer({ template }: { readonly template: TemplateName }): Promise<LlamaServer> {
  const program = findLlamaServer()
  if (!program) throw new Error("llama-server was not found. Put it on PATH, or name it in WARMLINE_LLAMA_SERVER.")
  const folder = await mkdtemp(join(tmpdir(), "warmline-llama-"))
  const [modelFile, templateFile] = [join(folder, "tiny.gguf"), join(folder, "chat.jinja")]
  await Promise.all([writeFile(modelFile, tinyModel()), writeFile(templateFile, templates[template])])
  const settings = {
    "--model": modelFile,
    "--chat-template-file": templateFile,
    "--host": host,
    "--port": 0,
    "--ctx-size": contextLength,
    "--parallel": 1,
    "--cache-ram": 0,
    "--threads": 1,
    "--n-predict": 16,
    "--seed": 1,
  }
  const flags = ["--jinja", "--skip-chat-parsing", "--offline", ...Object.entries(settings).flat().map(String)]
  const child = spawn(program, flags, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, LLAMA_SERVER_SLOTS_DEBUG: "1" },
  })
  const closed = new Promise((resolve) => child.once("close", resolve))
  const kill = (): void => void child.kill("SIGKILL")
  process.once("exit", kill)

  async function stop(): Promise<void> {
    process.off("exit", kill)
    kill()
    await closed
    await rm(folder, { recursive: true, force: true })
  }

  async function renderedPrompt(body: object): Promise<string> {
    const response = await fetch(`${url}/apply-template`, { method: "POST", body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`llama-server answered ${response.status}: ${await response.text()}`)
    return ((await response.json()) as { prompt: string }).prompt
  }

  async function lastPrompt(): Promise<string> {
    const [slot] = (await (await fetch(`${url}/slots`)).json()) as [{ prompt: string }]
    return slot.prompt
  }

  const url = await listeningUrl(child).catch(async (error) => {
    await stop()
    throw error
  })
  return { url, renderedPrompt, lastPrompt, stop }
}
