import type { Usage } from "@warmline/models"
import { type Fields, inputTokens, tokens, usageFromParts } from "@warmline/request"
import type { Importer, Source } from "../importer.ts"
import { parseUtcTime } from "../time.ts"
import { type Span, type TracedCall, TracedCalls, usageFromTrace } from "../traced-calls.ts"
import { decodedFields, fieldsOf, textOf } from "../values.ts"

/** Each integration names its kinds of token as it likes. The first pattern that fits a name decides. */
const kinds = [
  [/cache.*(?:creation|write).*1h|ephemeral_1h/i, "writtenLong"],
  [/cache.*(?:creation|write).*5m|ephemeral_5m/i, "writtenShort"],
  [/cache.*(?:creation|write)/i, "written"],
  [/cache.*(?:read|hit)|cached/i, "read"],
  [/^total/i, "total"],
  [/output|completion|reasoning|thoughts|candidates/i, "output"],
  [/input|prompt/i, "input"],
] as const

type Counts = Partial<Record<(typeof kinds)[number][1], number>>

function countsOf(details: Fields): Counts {
  const counts: Counts = {}
  for (const [name, value] of Object.entries(details)) {
    const kind = kinds.find(([pattern]) => pattern.test(name))?.[1]
    // The cache's counts can be given under two names, but there are several kinds of input and output.
    if (kind === "input" || kind === "output") counts[kind] = (counts[kind] ?? 0) + tokens(value)
    else if (kind) counts[kind] = Math.max(counts[kind] ?? 0, tokens(value))
  }
  return counts
}

function usageOf({
  input = 0,
  output = 0,
  read = 0,
  total,
  writtenLong = 0,
  writtenShort = 0,
  ...counts
}: Counts): Usage {
  const written = Math.max(counts.written ?? 0, writtenLong + writtenShort)
  // The kinds are meant to be disjoint. The total shows where the input holds the cached tokens all the same.
  const isInclusive = total === input + output && input >= read + written
  return usageFromParts({ input: isInclusive ? input - read - written : input, read, written, writtenLong, output })
}

// Metadata is JSON inside JSON, to any depth of quoting.
const readInMetadata = /(?:cached_?(?:input|prompt)?_?tokens|cache_?read[\w.]{0,16})\\{0,8}": ?\\{0,8}"?(\d+)/i
const writtenInMetadata = /cache_?(?:creation|write)[\w.]{0,16}\\{0,8}": ?\\{0,8}"?(\d+)/i

function billOf(observation: Fields): Pick<TracedCall, "usage" | "blind" | "cost"> {
  const details = countsOf(decodedFields(observation.usageDetails ?? observation.usage_details))
  const { input, output } = fieldsOf(observation.usage)
  const older = {
    input: tokens(input ?? observation.promptTokens),
    output: tokens(output ?? observation.completionTokens),
  }
  const counts = details.input === undefined && details.read === undefined ? older : details
  const usage = usageOf(counts)
  const costs = decodedFields(observation.costDetails ?? observation.cost_details)
  const cost = costs.total ?? observation.calculatedTotalCost
  if ("read" in counts || usage.written > 0) return { usage, cost }
  const { metadata = "" } = observation
  const text = typeof metadata === "string" ? metadata : JSON.stringify(metadata)
  const [read, written] = [readInMetadata.exec(text)?.[1], writtenInMetadata.exec(text)?.[1]]
  const found = usageFromTrace({
    input: usage.uncached,
    output: usage.output,
    read: tokens(read),
    written: tokens(written),
  })
  // A cost that was worked out without the cached tokens is wrong.
  return {
    usage: found,
    blind: (read ?? written) ? undefined : true,
    cost: found.read + found.written > 0 ? undefined : cost,
  }
}

function callOf(observation: Fields, source: Source): TracedCall | undefined {
  const bill = billOf(observation)
  if (inputTokens(bill.usage) === 0) return undefined
  return {
    ...bill,
    model: textOf(observation.model ?? observation.providedModelName ?? observation.provided_model_name),
    time: parseUtcTime(observation.startTime ?? observation.start_time),
    endTime: parseUtcTime(observation.endTime ?? observation.end_time),
    source,
  }
}

function spanOf(observation: Fields, trace: Fields, source: Source): Span {
  return {
    traceId: textOf(observation.traceId ?? observation.trace_id ?? trace.id) ?? source.file,
    id: textOf(observation.id) ?? `${source.line} ${source.item}`,
    parentId: textOf(observation.parentObservationId ?? observation.parent_observation_id),
    conversation: textOf(trace.sessionId ?? observation.sessionId ?? observation.session_id),
    call: observation.type === "GENERATION" ? callOf(observation, source) : undefined,
  }
}

function observationsOf(entry: Fields): unknown {
  return entry.observations ?? fieldsOf(entry.trace).observations
}

function isObservation({ type, traceId, trace_id, startTime, start_time }: Fields): boolean {
  return (
    (traceId ?? trace_id) !== undefined &&
    (startTime ?? start_time) !== undefined &&
    /^[A-Z]+$/.test(textOf(type) ?? "")
  )
}

/** Langfuse: a trace with its observations, or an export of observations. */
export const langfuse: Importer = {
  name: "Langfuse",
  recognises: (entry) =>
    isObservation(entry) || (Array.isArray(observationsOf(entry)) && (entry.trace ?? entry.id) !== undefined),
  createReader(sink) {
    const calls = new TracedCalls(sink)
    return {
      read(entry, source) {
        if (isObservation(entry)) return calls.add(spanOf(entry, {}, source))
        const trace = fieldsOf(entry.trace ?? entry)
        sink.eachItem(observationsOf(entry), source, (observation, item) => calls.add(spanOf(observation, trace, item)))
      },
      endFile: () => calls.flush(),
    }
  },
}
