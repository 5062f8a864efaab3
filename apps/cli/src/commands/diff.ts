import { readFile } from "node:fs/promises"
import type { DigestedRequest } from "@warmline/audit"
import { compareRequests, differenceText, digestBody, printable, requestOf } from "@warmline/audit"
import { isFields } from "@warmline/request"
import type { Command } from "commander"

async function readRequest(file: string): Promise<DigestedRequest> {
  const text = new TextDecoder().decode(await readFile(file))
  try {
    const body: unknown = JSON.parse(text)
    if (!isFields(body)) throw new Error("it is not a JSON object")
    return digestBody(requestOf({ request: body.request }) ?? body)
  } catch (error) {
    const accepted = "Give a UTF-8 file with one Anthropic or OpenAI request body, or one line of a request log."
    throw new Error(`Cannot read ${file} as a request: ${(error as Error).message}\n${accepted}`)
  }
}

function agreement(added: number): string {
  if (added === 0) return "The two requests are the same to the cache."
  const [longer, shorter] = added > 0 ? ["second", "first"] : ["first", "second"]
  return `The ${longer} request extends the ${shorter} by ${Math.abs(added)} message(s), so the cache holds.`
}

export function define(command: Command): void {
  command
    .argument("<a>", "a JSON file with the earlier request")
    .argument("<b>", "a JSON file with the later request")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExits with 1 if the requests part, and with 0 if one equals or extends the other.")
    .action(async (a: string, b: string, { json }: { json?: boolean }) => {
      const comparison = compareRequests(await readRequest(a), await readRequest(b))
      const { difference, added } = comparison
      const text = difference ? `The requests part at ${differenceText(difference)}` : agreement(added)
      console.log(printable(json ? JSON.stringify(comparison, null, 2) : text))
      if (difference) process.exitCode = 1
    })
}
