import { buffer } from "node:stream/consumers"
import { describe, expect, it } from "vitest"
import { poster, text, user } from "./simulated.ts"

const opus = "us.anthropic.claude-opus-5-6-v1:0"
const point = (ttl?) => ({ cachePoint: { type: "default", ttl } })
const lateSystem = "mid-conversation-system-2026-04-07"
const toolChanges = "mid-conversation-tool-changes-2026-07-01"

describe("Converse", () => {
  const converse = (model, content, more = {}) =>
    poster().post(`/model/${encodeURIComponent(model)}/converse`, {
      messages: [{ role: "user", content: [{ text: "q" }, ...content] }],
      ...more,
    })
  const document = (format) => ({ document: { format, name: "file", source: { bytes: "YQ==" } } })

  it.each(["csv", "txt", "md", "html", "docx", "xlsx"])("refuses a cache point right after a %s", async (format) => {
    expect((await converse(opus, [document(format), point()])).error).toMatch(`follow a ${format}`)
    expect((await converse(opus, [point(), document(format), { text: "Sum it." }, point()])).error).toBeNull()
  })

  it.each([
    [opus, [document("pdf"), point("1h")], null],
    ["anthropic.claude-sonnet-4-5-20250929-v1:0", [point("1h")], null],
    ["anthropic.claude-sonnet-4-20250514-v1:0", [point("1h")], /ttl of 1h/],
    ["anthropic.claude-3-7-sonnet-20250219-v1:0", [point("1h")], /ttl of 1h/],
    ["anthropic.claude-3-7-sonnet-20250219-v1:0", [point()], null],
    ["us.amazon.nova-pro-v1:0", [point("1h")], /ttl of 1h/],
    ["us.amazon.nova-pro-v1:0", [point()], null],
    ["anthropic.claude-3-haiku-20240307-v1:0", [point()], /prompt caching/],
    ["meta.llama3-3-70b-instruct-v1:0", [point()], /prompt caching/],
    ["meta.llama3-3-70b-instruct-v1:0", [], null],
    [opus, [{ toolResult: { toolUseId: "t", content: [{ text: "ok" }, point()] } }], /inside/],
  ])("on %s answers %j with %s", async (model, content, error) => {
    expect((await converse(model, content)).error).toEqual(error && expect.stringMatching(error))
  })

  it("refuses betas that it does not take", async () => {
    const withBeta = (beta) => converse(opus, [], { additionalModelRequestFields: { anthropic_beta: [beta] } })
    for (const beta of [lateSystem, toolChanges]) expect((await withBeta(beta)).error).toMatch("invalid beta flag")
    expect(await withBeta("context-1m-2025-08-07")).toMatchObject({ error: null, betas: ["context-1m-2025-08-07"] })
  })

  it("names the tools on offer", async () => {
    const toolConfig = { tools: [{ toolSpec: { name: "read" } }, point()] }
    expect((await converse(opus, [], { toolConfig })).offeredTools).toEqual(["read"])
  })
})

describe.each([
  ["bedrock", `/model/${opus}/invoke`, "bedrock-2023-05-31"],
  [
    "vertex",
    "/v1/projects/p/locations/global/publishers/anthropic/models/claude-opus-5-6:rawPredict",
    "vertex-2023-10-16",
  ],
])("Claude on %s", (platform, path, anthropic_version) => {
  const body = { anthropic_version, max_tokens: 9, system: [text("a 1000", "1h")], messages: [user(text("q"))] }
  const errorOf = async (more) => (await poster().post(path, { ...body, ...more })).error

  it("caches, with the model in the address and betas in the body", async () => {
    const { post } = poster()
    await post(path, body)
    const call = await post(path, { ...body, anthropic_beta: [toolChanges] })
    expect(call).toMatchObject({ api: "messages", platform, betas: [toolChanges], usage: { read: 1000 } })
  })

  it("refuses what only Anthropic's own API takes", async () => {
    expect(await errorOf({ model: "claude-opus-5-6" })).toMatch(/^model/)
    expect(await errorOf({ anthropic_version: undefined })).toMatch(/^anthropic_version/)
    expect(await errorOf({ diagnostics: { previous_message_id: null } })).toMatch(/^diagnostics/)
    const onBedrock = (message) => (platform === "bedrock" ? expect.stringMatching(message) : null)
    expect(await errorOf({ cache_control: { type: "ephemeral" } })).toEqual(onBedrock("cache_control"))
    expect(await errorOf({ anthropic_beta: [lateSystem] })).toEqual(onBedrock("invalid beta flag"))
  })
})

it("streams Anthropic's events on Vertex, and wrapped through the AWS request handler", async () => {
  const { simulator } = poster()
  const body = (anthropic_version) => JSON.stringify({ anthropic_version, max_tokens: 9, messages: [user(text("q"))] })
  const url = "http://simulator.invalid/publishers/anthropic/models/claude-opus-5-6:streamRawPredict"
  const vertex = await simulator.fetch(url, { method: "POST", body: body("vertex-2023-10-16") })
  expect(await vertex.text()).toMatch(/^event: message_start.*message_stop/s)

  const request = { method: "POST", path: `/model/${opus}/invoke-with-response-stream`, headers: {} }
  const { response } = await simulator.requestHandler.handle({ ...request, body: body("bedrock-2023-05-31") })
  const chunks = [...String(await buffer(response.body)).matchAll(/"bytes":"(.+?)"/g)]
  const types = chunks.map(([, bytes]) => JSON.parse(atob(bytes)).type)
  expect([types[0], types.at(-1)]).toEqual(["message_start", "message_stop"])
  const refused = await simulator.requestHandler.handle({ ...request, body: "{}" })
  expect(refused.response).toMatchObject({ statusCode: 400, headers: { "x-amzn-errortype": "ValidationException" } })
})
