import * as Context from "effect/Context"
import * as Tracer from "effect/Tracer"

// The parts of the OpenTelemetry API that are used, written out so that it need not be installed.

export type Attributes = Record<string, string | number | boolean | undefined>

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

const errorStatus = 2

/** An annotation with what a sampler should see. Effect sets a span's attributes only after the span has started. */
export const StartAttributes = Context.Reference<Attributes>("warmline/StartAttributes", { defaultValue: () => ({}) })

/** An Effect tracer that sends each span to an OpenTelemetry tracer. */
export function toEffectTracer(tracer: NonNullable<OpenTelemetry["tracer"]>): Tracer.Tracer {
  class ExportedSpan extends Tracer.NativeSpan {
    readonly #exported = tracer.startSpan(this.name, { attributes: Context.get(this.annotations, StartAttributes) })

    override end(...[time, exit]: Parameters<Tracer.Span["end"]>): void {
      this.#exported.setAttributes(Object.fromEntries(this.attributes) as Attributes)
      if (exit._tag === "Failure") this.#exported.setStatus({ code: errorStatus })
      this.#exported.end()
      super.end(time, exit)
    }
  }
  return Tracer.make({ span: (options) => new ExportedSpan(options) })
}
