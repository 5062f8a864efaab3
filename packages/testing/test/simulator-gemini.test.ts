import { expect, it } from "vitest"
import { poster } from "./simulated.ts"

const path = (method = "generateContent", model = "gemini-3.8-flash") => `/v1beta/models/${model}:${method}`
const user = (...parts) => ({ role: "user", parts })
const model = (...parts) => ({ role: "model", parts })
const question = user({ text: "q" })
const call = (name, thoughtSignature?) => ({ functionCall: { name, args: {} }, thoughtSignature })
const answer = (name) => ({ functionResponse: { name, response: {} } })
const signed = (name) => call(name, "skip_thought_signature_validator")
const tools = [{ functionDeclarations: [{ name: "a" }, { name: "b" }] }]

it("runs a tool loop with implicit caching, and signs the first of parallel calls", async () => {
  const { post } = poster({ reply: () => ["a", "b"].map((name) => ({ type: "tool_use", name })) })
  const send = (text, ...contents) => post(path(), { systemInstruction: { parts: [{ text }] }, tools, contents })
  const { content } = (await send("rules 5120", question)).response.candidates[0]
  expect(content.parts.map((part) => "thoughtSignature" in part)).toEqual([true, false])
  const contents = [question, content, user(answer("a"), answer("b"))]
  expect(await send("rules 5120", ...contents)).toMatchObject({
    offeredTools: ["a", "b"],
    response: { usageMetadata: { promptTokenCount: 5120, cachedContentTokenCount: 5120 } },
  })
  expect(await send("other 5120", ...contents)).toMatchObject({ error: null, usage: { read: 0, written: 0 } })
})

it.each([
  ["gemini-2.5-flash", 2048],
  ["gemini-2.5-pro", 0],
])("on %s reads %i of 2,048 tokens", async (name, read) => {
  const { post } = poster()
  const send = () => post(path(undefined, name), { contents: [user({ text: "q 2048" })] })
  await send()
  expect((await send()).usage.read).toBe(read)
})

it.each([
  [[{ role: "system", parts: [{ text: "n" }] }], /valid role/],
  [[user()], /parts/],
  [[user(call("a"))], /cannot hold/],
  [[model(signed("a")), user(answer("a"))], /call turn must come immediately after/],
  [[question, user(answer("a"))], /response turn must come immediately after/],
  [[question, model(signed("a")), question], /number of function response parts/],
  [[question, model(signed("a"), call("b")), user(answer("a"))], /number of function response parts/],
  [[question, model(signed("a")), user(answer("b"))], /matches no function call/],
  [[question, model(call("a")), user(answer("a"))], /missing a thought_signature/],
  [[question, model(call("a", "Zm9yZWlnbg==")), user(answer("a"))], /Corrupted/],
])("refuses bad contents %#: $1", async (contents, message) => {
  const { response } = await poster().post(path(), { contents })
  expect(response.error).toEqual({ code: 400, status: "INVALID_ARGUMENT", message: expect.stringMatching(message) })
})

it("needs no signature in an earlier turn, or before Gemini 3", async () => {
  const contents = [question, model(call("a")), user(answer("a"))]
  expect((await poster().post(path(), { contents: [...contents, model({ text: "ok" }), question] })).error).toBeNull()
  expect((await poster().post(path(undefined, "gemini-2.5-pro"), { contents })).error).toBeNull()
})

it("takes a reply that was kept as one content for each chunk", async () => {
  const contents = [question, model({ text: "One moment." }), model(signed("a")), model(call("b"))]
  expect((await poster().post(path(), { contents: [...contents, user(answer("a"), answer("b"))] })).error).toBeNull()
})

it("narrows the tools, counts tokens and streams", async () => {
  const reply = "word ".repeat(20)
  const { post, simulator } = poster({ reply: () => reply })
  const contents = [user({ text: "q 70" })]
  const toolConfig = { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["b"] } }
  expect((await post(path(), { contents, tools, toolConfig })).offeredTools).toEqual(["b"])
  expect((await post(path("countTokens"), { contents })).response).toEqual({ totalTokens: 70 })

  const url = `http://simulator.invalid${path("streamGenerateContent")}?alt=sse`
  const stream = await (await simulator.fetch(url, { method: "POST", body: JSON.stringify({ contents }) })).text()
  const chunks = [...stream.matchAll(/^data: (.+)/gm)].map(([, data]) => JSON.parse(data))
  expect(chunks.map((chunk) => chunk.candidates[0].content.parts[0].text).join("")).toBe(reply)
  expect(chunks.at(-1).usageMetadata.promptTokenCount).toBe(70)
})
