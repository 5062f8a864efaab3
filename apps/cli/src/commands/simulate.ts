import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { pipeline } from "node:stream/promises"
import { printable } from "@warmline/audit"
import type { SimulatedCall, Simulator } from "@warmline/testing"
import { createSimulator, largestBody } from "@warmline/testing"
import type { Command } from "commander"
import { wholeNumber } from "../whole-number.ts"

interface Options {
  readonly port: number
  readonly reply?: string
  readonly latency: number
  readonly strict?: true
}

const host = "127.0.0.1"
/** The headers that the simulator reads. */
const forwarded = ["anthropic-beta", "x-session-id"]

function receipt({ request, status, error, usage, costUsd }: SimulatedCall): string {
  if (error !== null) return `${status} ${error}`
  const counts = `in=${usage.uncached} cache_read=${usage.read} cache_create=${usage.written} out=${usage.output}`
  return `${request.model} ${counts}${costUsd === null ? "" : ` $${costUsd.toFixed(4)}`}`
}

async function serve(simulator: Simulator, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request) {
    size += chunk.length
    if (size <= largestBody) chunks.push(chunk)
  }
  if (size > largestBody) return void response.writeHead(413).end("The request body is larger than 32 MB")
  const answer = await simulator.fetch(`http://${host}${request.url}`, {
    method: request.method,
    headers: forwarded.flatMap((name) => (request.headers[name] ? [[name, String(request.headers[name])]] : [])),
    body: request.method === "POST" ? Buffer.concat(chunks) : undefined,
  })
  response.writeHead(answer.status, Object.fromEntries(answer.headers))
  await pipeline(answer.body ?? [], response)
}

export function define(command: Command): void {
  command
    .option("--port <number>", "the port, or 0 for any free one", wholeNumber, 4141)
    .option("--reply <text>", "the text of every reply")
    .option("--latency <ms>", "how long a response takes to begin", wholeNumber, 0)
    .option("--strict", "act as an OpenAI-compatible server, which refuses OpenAI's own fields")
    .action(async ({ port, reply, latency, strict }: Options) => {
      let count = 0
      const onCall = (call: SimulatedCall): void => console.log(printable(`[call ${++count}] ${receipt(call)}`))
      const simulator = createSimulator({ reply: () => reply, latency, strict, log: false, onCall })
      const server = createServer((request, response) => {
        serve(simulator, request, response).catch((error: Error) => {
          if (!response.headersSent) response.writeHead(500)
          response.end(error.message)
        })
      })
      await once(server.listen(port, host), "listening").catch((error: Error) => {
        throw new Error(`${error.message}. Choose another port with --port, or any free one with --port 0.`)
      })
      const url = `http://${host}:${(server.address() as AddressInfo).port}`
      console.log(`ANTHROPIC_BASE_URL=${url}\nOPENAI_BASE_URL=${url}/v1\nGOOGLE_GEMINI_BASE_URL=${url}`)
      console.error("The simulator is listening, and takes any API key. Stop it with Ctrl-C.")
    })
}
