import type { AuditRecord } from "@warmline/audit"
import { Auditor } from "@warmline/audit"
import type { Declared } from "@warmline/ledger"
import type { ModelOverrides } from "@warmline/models"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Turn } from "../memo/turn.ts"

// The parts of the OpenTelemetry API that are used, written out so that it need not be installed.

type Attributes = Record<string, string | number | boolean | undefined>

interface Span {
  setAttributes(attributes: Attributes): unknown
  setStatus(status: { code: number }): unknown
  end(): void
}

interface Instrument {
  readonly description: string
  readonly unit: string
}

export interface OpenTelemetry {
  /** From `trace.getTracer("warmline")`. */
  readonly tracer?: { startSpan(name: string, options: { attributes: Attributes }): Span } | undefined
  /** From `metrics.getMeter("warmline")`. */
  readonly meter?:
    | {
        createCounter(name: string, options: Instrument): { add(value: number, attributes: Attributes): void }
        createHistogram(name: string, options: Instrument): { record(value: number, attributes: Attributes): void }
      }
    | undefined
}

/** What the registry tells as it works. No attribute holds a session id or any text. */
export interface Telemetry {
  turn<E>(work: Effect.Effect<Turn, E>): Effect.Effect<Turn, E>
  compute<A, E>(section: Declared, why: string, work: Effect.Effect<A, E>): Effect.Effect<A, E>
  record(record: AuditRecord): void
}

const errorStatus = 2

export function openTelemetry({ tracer, meter }: OpenTelemetry, registry: string, models?: ModelOverrides): Telemetry {
  const base = { "warmline.registry": registry }
  const counter = (name: string, unit: string, description: string) =>
    meter?.createCounter(`warmline.${name}`, { unit, description })
  const turns = counter("turns", "{turn}", "Turns resolved")
  const hits = counter("hits", "{section}", "Section values served from the memo")
  const computes = counter("computes", "{compute}", "Section computes")
  const tokens = counter("tokens", "{token}", "Tokens billed")
  const cost = counter("cost", "USD", "What calls cost")
  const breaks = counter("breaks", "{break}", "Cache breaks")
  const waste = counter("waste", "USD", "What unexpected cache breaks cost")
  const duration = meter?.createHistogram("warmline.compute.duration", { unit: "s", description: "Time in computes" })
  const auditor = new Auditor({ models })

  const traced = <A, E>(
    name: string,
    attributes: Attributes,
    work: Effect.Effect<A, E>,
    finish: (value: A | undefined, failure: Attributes, seconds: number) => Attributes | undefined,
  ): Effect.Effect<A, E> =>
    Effect.suspend(() => {
      const span = tracer?.startSpan(name, { attributes })
      const start = performance.now()
      return Effect.onExit(work, (exit) => {
        const error =
          exit._tag === "Failure" && ((Cause.squash(exit.cause) as { _tag?: string })?._tag ?? "Interrupted")
        const failure = error ? { "error.type": error } : {}
        const more = finish(
          exit._tag === "Success" ? exit.value : undefined,
          failure,
          (performance.now() - start) / 1000,
        )
        span?.setAttributes({ ...failure, ...more })
        if (error) span?.setStatus({ code: errorStatus })
        span?.end()
        return Effect.void
      })
    })

  return {
    turn: (work) =>
      traced("warmline.resolve", base, work, (turn, failure) => {
        const degraded = { "warmline.degraded": (turn?.errors.length ?? 0) > 0 }
        const kept = turn?.plan.kept.length ?? 0
        turns?.add(1, { ...base, ...degraded, ...failure })
        hits?.add(kept, base)
        return { ...degraded, "warmline.hits": kept }
      }),
    compute(section, why, work) {
      const attributes = { ...base, "warmline.section": section.name, "warmline.why": why }
      return traced("warmline.compute", attributes, work, (_, failure, seconds): undefined => {
        computes?.add(1, { ...attributes, ...failure })
        duration?.record(seconds, attributes)
      })
    },
    record(record) {
      const verdict = meter && auditor.add(record)
      if (!verdict) return
      auditor.forgetBreaks()
      if (record.kind === "call") {
        const attributes = { ...base, "gen_ai.request.model": record.model }
        for (const usage of [record.usage, ...(record.extra ?? [])]) {
          for (const kind of ["uncached", "written", "read", "output"] as const) {
            tokens?.add(usage[kind], { ...attributes, "warmline.kind": kind })
          }
        }
        cost?.add(verdict.costUsd ?? 0, attributes)
      }
      for (const { cause, section, expected, costUsd } of verdict.breaks) {
        const attributes = { ...base, "warmline.cause": cause, ...(section && { "warmline.section": section }) }
        breaks?.add(1, attributes)
        if (!expected && costUsd) waste?.add(costUsd, attributes)
      }
    },
  }
}
