import { Readable } from "node:stream"
import { crc32 } from "node:zlib"
import type { AwsRequestHandler, Json, Simulator } from "./types.ts"

export const awsEventStream = "application/vnd.amazon.eventstream"

const errorTypes: Readonly<Record<number, string>> = {
  400: "ValidationException",
  403: "AccessDeniedException",
  404: "ResourceNotFoundException",
  429: "ThrottlingException",
  503: "ServiceUnavailableException",
}

/** The header by which the AWS SDK picks an error's class. */
export function awsErrorHeaders(status: number): Record<string, string> {
  return { "x-amzn-errortype": errorTypes[status] ?? "InternalServerException" }
}

/** Lets the AWS SDK, which has no `fetch` option, call the simulator. */
export function awsRequestHandler(fetch: Simulator["fetch"]): AwsRequestHandler {
  return {
    async handle({ method, path, headers, body }, options) {
      const signal = options?.abortSignal as AbortSignal | undefined
      const answer = await fetch(`http://simulator.invalid${path}`, { method, headers, body: body as string, signal })
      const stream = Readable.from(answer.body ?? [], { objectMode: false })
      return { response: { statusCode: answer.status, headers: Object.fromEntries(answer.headers), body: stream } }
    },
  }
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

/** One message of AWS's event stream: two lengths, their checksum, string headers, the payload and a checksum. */
export function frame(event: string, payload: Json): Uint8Array {
  const fields = { ":message-type": "event", ":event-type": event, ":content-type": "application/json" }
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([name, value]) => [
      Buffer.of(name.length),
      Buffer.from(name),
      Buffer.of(7, 0, value.length),
      Buffer.from(value),
    ]),
  )
  const body = Buffer.from(JSON.stringify(payload))
  const lengths = Buffer.concat([uint32(headers.length + body.length + 16), uint32(headers.length)])
  const message = Buffer.concat([lengths, uint32(crc32(lengths)), headers, body])
  return Buffer.concat([message, uint32(crc32(message))])
}
