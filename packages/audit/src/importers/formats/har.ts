import * as zlib from "node:zlib"
import type { Fields } from "@warmline/request"
import { isModelCall, modelInUrl } from "../exchange.ts"
import type { Importer } from "../importer.ts"
import { maxEntryLength } from "../json-values.ts"
import { fieldsOf, objectsIn, textOf } from "../values.ts"

/** A browser stores a body unpacked and keeps the header that says otherwise, so the bytes have the last word. */
function unpacked(bytes: Buffer, headers: unknown): Buffer {
  const encoding = objectsIn(headers).find(({ name }) => textOf(name)?.toLowerCase() === "content-encoding")?.value
  const limit = { maxOutputLength: maxEntryLength }
  if (/^\s*(?:\{\s*"|\[\s*\{|event:|data:|: )/.test(bytes.toString("latin1", 0, 64))) return bytes
  if (encoding === "gzip" || encoding === "deflate") return zlib.unzipSync(bytes, limit)
  if (encoding === "br") return zlib.brotliDecompressSync(bytes, limit)
  return encoding === "zstd" ? zlib.zstdDecompressSync(bytes, limit) : bytes
}

/** Polly stores a packed body as the JSON of a list of chunks, each in base64 or, in older versions, in hex. */
function responseText({ content, headers }: Fields): string | undefined {
  const { text, encoding, _isBinary } = fieldsOf(content)
  if (typeof text !== "string" || (encoding !== "base64" && !_isBinary)) return textOf(text)
  const chunks: string[] = text.startsWith("[") ? JSON.parse(text) : [text]
  const bytes = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk, encoding === "base64" ? "base64" : "hex")))
  return unpacked(bytes, headers).toString()
}

/** An HTTP archive from a browser, a proxy or Polly. Traffic that is not a call to a model is passed over. */
export const har: Importer = {
  name: "HAR",
  recognises: ({ log }) => Array.isArray(fieldsOf(log).entries),
  createReader: (sink) => ({
    read({ log }, document) {
      sink.eachItem(fieldsOf(log).entries, document, (entry, source) => {
        const { method = "POST", url, postData } = fieldsOf(entry.request)
        if (method !== "POST" || typeof url !== "string" || !isModelCall(url)) return
        const request = textOf(fieldsOf(postData).text)
        const response = responseText(fieldsOf(entry.response))
        sink.addExchange({ request, response, time: entry.startedDateTime, model: modelInUrl(url) }, source)
      })
    },
  }),
}
