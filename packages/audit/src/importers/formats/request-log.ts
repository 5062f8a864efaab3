import { type Fields, isFields } from "@warmline/request"
import type { Exchange } from "../exchange.ts"
import type { Importer } from "../importer.ts"
import { claudeTrace } from "./claude-trace.ts"

function exchangeOfLine({ request, response, time, timestamp, conversation }: Fields): Exchange {
  return { request, response, time: time ?? timestamp, conversation }
}

/** Lines of `{ request, response, time?, conversation? }`, which any app can write. */
export const requestLog: Importer = {
  name: "request log",
  recognises: (entry) =>
    entry.request !== undefined &&
    (entry.response !== undefined || (isFields(entry.request) && entry.kind === undefined)) &&
    !claudeTrace.recognises(entry),
  createReader: (sink) => ({ read: (entry, source) => sink.addExchange(exchangeOfLine(entry), source) }),
}
