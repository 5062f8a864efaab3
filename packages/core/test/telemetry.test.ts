import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics"
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SamplingDecision,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base"
import { expect, test } from "vitest"
import { prepare } from "warmline/anthropic"
import { createSimulator } from "warmline/testing"
import { cluster, counter } from "./support.ts"

class Reader extends MetricReader {
  async onShutdown() {}
  async onForceFlush() {}
}

test("computes, hits, breaks by section and cost reach OpenTelemetry", async () => {
  const spans = new InMemorySpanExporter()
  const reader = new Reader()
  const telemetry = {
    tracer: new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer("warmline"),
    meter: new MeterProvider({ readers: [reader] }).getMeter("warmline"),
  }
  const sections = [
    { name: "identity", text: "Be kind. ".repeat(900) },
    { name: "clock", cacheBreak: "time passes", onChange: "rewrite", compute: counter() },
  ]
  const session = cluster().worker(sections, { telemetry }).session("private-id")
  const simulator = createSimulator()
  const messages = []
  for (const content of ["First ".repeat(900), "Second"]) {
    messages.push({ role: "user", content })
    const call = await prepare(session, {}, { model: "claude-sonnet-4-6", max_tokens: 9, messages })
    const reply = simulator.send(call.params)
    await call.settle(reply)
    messages.push({ role: "assistant", content: reply.content })
  }

  const { metrics } = (await reader.collect()).resourceMetrics.scopeMetrics[0]
  const points = (name) => metrics.find(({ descriptor }) => descriptor.name === `warmline.${name}`).dataPoints
  const total = (name) => points(name).reduce((sum, { value }) => sum + value, 0)
  expect([total("turns"), total("computes"), total("hits")]).toEqual([2, 3, 1])
  expect(total("cost")).toBeCloseTo(simulator.totals.costUsd, 9)
  expect(total("waste")).toBeCloseTo((await session.audit()).wasteUsd, 9)
  expect(points("breaks")).toMatchObject([
    { value: 1, attributes: { "warmline.cause": "section", "warmline.section": "clock" } },
  ])
  const finished = spans.getFinishedSpans().map(({ name, attributes }) => ({ name, attributes }))
  expect(finished.map(({ name }) => name).filter((name) => name === "warmline.compute")).toHaveLength(3)
  expect(finished.at(-1)).toMatchObject({ name: "warmline.resolve", attributes: { "warmline.hits": 1 } })
  expect(JSON.stringify([finished, metrics])).not.toContain("private-id")
})

test("a sampler sees the attributes that are known when a span starts", async () => {
  const seen = []
  const shouldSample = (_context, _traceId, name, _kind, attributes) => {
    seen.push([name, Object.keys(attributes), attributes["warmline.section"]])
    return { decision: SamplingDecision.RECORD_AND_SAMPLED }
  }
  const tracer = new BasicTracerProvider({ sampler: { shouldSample } }).getTracer("warmline")
  const registry = cluster().worker([{ name: "memory", compute: counter() }], { telemetry: { tracer } })
  await registry.session("chat").resolve()
  expect(seen).toEqual([
    ["warmline.resolve", ["warmline.registry"], undefined],
    ["warmline.compute", ["warmline.registry", "warmline.section", "warmline.why"], "memory"],
  ])
})
