import { type Fields, isFields } from "@warmline/request"
import type { Importer, Source } from "../importer.ts"
import { callOf, figuresOf } from "../span-attributes.ts"
import { parseUtcTime } from "../time.ts"
import { type Span, TracedCalls } from "../traced-calls.ts"
import { fieldsOf, objectsIn, textOf } from "../values.ts"

/** Exporters give nanoseconds or microseconds since 1970, a pair of seconds and nanoseconds, or a date. */
function timeOf(value: unknown): number | undefined {
  const count = Array.isArray(value) ? value[0] * 1e9 + value[1] : Number(value)
  return parseUtcTime(count > 1e17 ? count / 1e6 : count > 1e14 ? count / 1e3 : value)
}

function idOf(span: Fields): string | undefined {
  return textOf(span.spanId ?? span.spanID ?? span.span_id ?? fieldsOf(span.context).span_id ?? span.id)
}

function traceIdOf(span: Fields): string | undefined {
  return textOf(span.traceId ?? span.traceID ?? span.trace_id ?? fieldsOf(span.context).trace_id)
}

/** Reads a span as OTLP, Jaeger, Phoenix or an SDK's console exporter spells it. */
function spanOf(span: Fields, source: Source): Span {
  const figures = figuresOf(span.attributes ?? span.tags)
  const parent =
    span.parentSpanId ??
    span.parent_span_id ??
    span.parent_id ??
    span.parentId ??
    fieldsOf(span.parentSpanContext).spanId
  const call =
    figures.input === undefined
      ? undefined
      : callOf(figures, {
          time: timeOf(span.startTimeUnixNano ?? span.startTime ?? span.start_time ?? span.timestamp),
          endTime: timeOf(span.endTimeUnixNano ?? span.endTime ?? span.end_time),
          source,
        })
  return {
    traceId: traceIdOf(span) ?? source.file,
    id: idOf(span) ?? `${source.line} ${source.item}`,
    parentId: textOf(parent ?? objectsIn(span.references)[0]?.spanID),
    conversation: textOf(figures.conversation),
    call,
  }
}

/** Tempo and Jaeger wrap OTLP in `trace` and `result`, and older versions of Tempo have names of their own. */
function resourcesOf(entry: Fields): unknown {
  return entry.resourceSpans ?? entry.batches ?? fieldsOf(entry.trace ?? entry.result).resourceSpans
}

function isSpan(entry: Fields): boolean {
  return (isFields(entry.attributes) || Array.isArray(entry.attributes)) && traceIdOf(entry) !== undefined
}

function spansIn(entry: Fields): unknown {
  const resources = resourcesOf(entry)
  if (resources === undefined) return entry.spans
  return objectsIn(resources)
    .flatMap((resource) => objectsIn(resource.scopeSpans ?? resource.instrumentationLibrarySpans))
    .flatMap(({ spans }) => spans)
}

/** OpenTelemetry traces: OTLP's JSON, Jaeger's, or one span an entry. */
export const openTelemetry: Importer = {
  name: "OpenTelemetry",
  recognises: (entry) =>
    Array.isArray(resourcesOf(entry)) ||
    isSpan(entry) ||
    (Array.isArray(entry.spans) && isFields(entry.spans[0]) && traceIdOf(entry.spans[0]) !== undefined),
  createReader(sink) {
    const calls = new TracedCalls(sink)
    const add = (span: Fields, source: Source): void => calls.add(spanOf(span, source))
    return {
      // A collector may write every signal to one file.
      accepts: (entry) => entry.resourceMetrics !== undefined || entry.resourceLogs !== undefined,
      read: (entry, source) => (isSpan(entry) ? add(entry, source) : sink.eachItem(spansIn(entry), source, add)),
      endFile: () => calls.flush(),
    }
  },
}
