import { warmClient } from "warmline/bedrock"
import { warmFetch } from "warmline/fetch"
import { bedrockClient, geminiClient, handlerOver } from "../sdk-drivers.ts"
import { data, files, ownSystem } from "./wires.ts"

// The wires whose calls go through `warmFetch` or the AWS SDK. See wires.ts for what a wire is.

const warmed = ({ fetch, session, setup }) => (session ? warmFetch(session, {}, { ...setup.options, fetch }) : fetch)

/** The same wire, posting to `base` through `warmFetch` in place of using `prepare`. */
export const overFetch = (wire, base) => ({
  ...wire,
  ask(call) {
    const fetch = (url, init) => warmed(call)(base + new URL(url).pathname, init)
    return wire.ask({ ...call, fetch, session: undefined })
  },
})

const said = (role, text) => ({ role, parts: [{ text }] })
const responses = {
  text: { output: "dry" },
  parts: { output: ["dry"] },
  json: { dry: true },
  error: { error: "failed" },
  empty: {},
}

export const geminiWire = {
  user: (text, { file }) => ({
    role: "user",
    parts: [{ text }, ...(file ? [{ inlineData: { mimeType: files[file], data } }] : [])],
  }),
  system: (text) => said("user", text),
  prefill: (text) => said("model", text),
  results: (calls, shape) => [
    {
      role: "user",
      parts: calls.map(({ id, name }) => ({ functionResponse: { id, name, response: responses[shape] } })),
    },
  ],
  stopped: (how) => (how === "nothing" ? [] : [said("model", how === "words" ? "I was" : "")]),
  async ask(call) {
    const { messages: contents, setup, model } = call
    const tools = [{ functionDeclarations: [{ name: "inspect" }] }, ...(setup.defers ? [{ googleSearch: {} }] : [])]
    const config = { tools, ...(setup.hasSystem && { systemInstruction: ownSystem }) }
    const { content } = (await geminiClient(warmed(call)).models.generateContent({ model, contents, config }))
      .candidates[0]
    return { reply: [content], calls: content.parts.flatMap(({ functionCall }) => functionCall ?? []) }
  },
}

const point = (ttl) => (ttl ? [{ cachePoint: { type: "default", ...(ttl === "1h" && { ttl }) } }] : [])
const source = { bytes: Buffer.from(data, "base64") }
const attached = (file) =>
  file === "image" ? { image: { format: "png", source } } : { document: { format: file, name: "hives", source } }

export const converseWire = {
  user: (text, { file, ttl }) => ({
    role: "user",
    content: [{ text }, ...(file ? [attached(file)] : []), ...point(ttl)],
  }),
  system: (text) => ({ role: "user", content: [{ text }] }),
  prefill: (text) => ({ role: "assistant", content: [{ text }] }),
  results(calls, shape, ttl) {
    const content = { json: [{ json: { dry: true } }], empty: [] }[shape] ?? [{ text: "dry" }]
    const status = shape === "error" ? "error" : undefined
    return [
      {
        role: "user",
        content: [...calls.map((toolUseId) => ({ toolResult: { toolUseId, content, status } })), ...point(ttl)],
      },
    ]
  },
  stopped: (how) => (how === "words" ? [{ role: "assistant", content: [{ text: "I was" }] }] : []),
  async ask({ messages, setup, model, fetch, session }) {
    const plain = bedrockClient(handlerOver(fetch))
    const { output } = await (session ? warmClient(plain, session, {}, setup.options) : plain).converse({
      ...{ modelId: model, messages, additionalModelRequestFields: { thinking: { type: "adaptive" } } },
      ...(setup.hasSystem && { system: [{ text: ownSystem }, ...point(setup.onSystem)] }),
      toolConfig: { tools: [{ toolSpec: { name: "inspect", inputSchema: { json: {} } } }, ...point(setup.onTools)] },
    })
    return { reply: [output.message], calls: output.message.content.flatMap(({ toolUse }) => toolUse?.toolUseId ?? []) }
  },
}
