import { Auditor, type AuditRecord } from "@warmline/audit"
import type { Declared } from "@warmline/ledger"
import type { ModelOverrides } from "@warmline/models"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import { Settings } from "../registry/settings.ts"
import { type Attributes, type OpenTelemetry, StartAttributes, toEffectTracer } from "./open-telemetry.ts"

/** What the metrics need to know of a turn. */
interface MeasuredTurn {
  readonly errors: readonly unknown[]
  readonly plan: { readonly kept: readonly unknown[] }
}

interface Instruments {
  turn<A extends MeasuredTurn, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E>
  compute<A, E>(section: Declared, why: string, start: () => Effect.Effect<A, E>): Effect.Effect<A, E>
  record(record: AuditRecord): void
}

const disabled: Instruments = { turn: (work) => work, compute: (_section, _why, start) => start(), record: () => {} }

function failureOf(exit: Exit.Exit<unknown, unknown>): Attributes {
  if (exit._tag === "Success") return {}
  return { "error.type": (Cause.squash(exit.cause) as { _tag?: string })?._tag ?? "Interrupted" }
}

function instruments({ tracer, meter }: OpenTelemetry, registry: string, models?: ModelOverrides): Instruments {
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
  const effectTracer = tracer && toEffectTracer(tracer)

  /** Runs `work` in a span. `measure` updates the metrics when it ends, and gives more attributes for the span. */
  const inSpan = <A, E>(
    name: string,
    attributes: Attributes,
    work: Effect.Effect<A, E>,
    measure: (exit: Exit.Exit<A, E>) => Attributes,
  ): Effect.Effect<A, E> => {
    const measured = Effect.onExit(work, (exit) => Effect.annotateCurrentSpan(measure(exit)))
    const annotations = Context.make(StartAttributes, attributes)
    const traced = Effect.withSpan(measured, name, { attributes, annotations, captureStackTrace: false })
    return effectTracer ? Effect.withTracer(traced, effectTracer) : traced
  }

  return {
    turn: (work) =>
      inSpan("warmline.resolve", base, work, (exit) => {
        const turn = exit._tag === "Success" ? exit.value : undefined
        const outcome = { "warmline.degraded": (turn?.errors.length ?? 0) > 0, ...failureOf(exit) }
        const kept = turn?.plan.kept.length ?? 0
        turns?.add(1, { ...base, ...outcome })
        hits?.add(kept, base)
        return { ...outcome, "warmline.hits": kept }
      }),
    compute: (section, why, work) =>
      Effect.suspend(() => {
        const attributes = { ...base, "warmline.section": section.name, "warmline.why": why }
        const start = performance.now()
        return inSpan("warmline.compute", attributes, Effect.suspend(work), (exit) => {
          computes?.add(1, { ...attributes, ...failureOf(exit) })
          duration?.record((performance.now() - start) / 1000, attributes)
          return failureOf(exit)
        })
      }),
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

const make = Effect.gen(function* () {
  const { telemetry, namespace, models } = yield* Settings
  return telemetry ? instruments(telemetry, namespace.name, models) : disabled
})

/** Spans and metrics, if the registry has the `telemetry` option. No attribute holds a session id or any text. */
export class Telemetry extends Context.Service<Telemetry, Instruments>()("warmline/Telemetry") {
  static readonly layer = Layer.effect(Telemetry, make)
}
