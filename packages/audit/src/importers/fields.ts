import { type Fields, isFields } from "@warmline/request"
export function isRecordLine(entry: Fields): boolean {
  return entry.format !== undefined && entry.kind !== undefined && entry.response === undefined
}

export function isRequestLine(entry: Fields): boolean {
  return (
    entry.request !== undefined && !isRecordLine(entry) && (entry.response !== undefined || isFields(entry.request))
  )
}

/** The request of a log line, which may have been logged as text. */
export function requestOf({ request }: Fields): Fields {
  const body: unknown = typeof request === "string" ? JSON.parse(request) : request
  if (!isFields(body)) throw new Error("`request` is not an object")
  return body
}
