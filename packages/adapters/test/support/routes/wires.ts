import { prepare as prepareAnthropic } from "warmline/anthropic"
import { prepare as prepareOpenAI } from "warmline/openai"

// A wire says how an app spells things in one format. Each has:
//   user(text, { file, ttl }), system(text), prefill(text), results(calls, shape, ttl): messages
//   stopped(how, reply): what is saved of a reply that was stopped; withoutThinking(message): for a reply of another maker
//   ask({ messages, setup, model, fetch, session }): the reply's messages and its tool calls. It throws if refused.

export const marker = (ttl) => (ttl ? { cache_control: { type: "ephemeral", ttl } } : {})
export const files = { csv: "text/csv", pdf: "application/pdf", image: "image/png" }
export const data = Buffer.from("hive,bees\n1,900\n").toString("base64")
export const ownSystem = "You keep bees."
const schema = { type: "object", properties: {} }
const text = (text) => ({ type: "text", text })

async function post(fetch, url, body) {
  const response = await fetch(`http://127.0.0.1:1${url}`, { method: "POST", body: JSON.stringify(body) })
  if (!response.ok) throw new Error(await response.text())
  return response.json()
}

async function call(prepare, session, params, options, send) {
  if (!session) return send(params)
  const prepared = await prepare(session, {}, params, options)
  const response = await send(prepared.params)
  await prepared.settle(response)
  return response
}

const platforms = {
  direct: (body) => ["/v1/messages", body],
  bedrock: ({ model, ...body }) => [`/model/${model}/invoke`, { ...body, anthropic_version: "bedrock-2023-05-31" }],
  vertex: ({ model, ...body }) => [`/models/${model}:rawPredict`, { ...body, anthropic_version: "vertex-2023-10-16" }],
}

export const messagesWire = (platform = "direct") => ({
  hasServerTools: true,
  user(words, { file, ttl }) {
    const source = { type: "base64", media_type: files[file], data }
    const last = file ? [{ type: file === "image" ? "image" : "document", source }] : []
    const content = [text(words), ...last]
    return { role: "user", content: file || ttl ? content.with(-1, { ...content.at(-1), ...marker(ttl) }) : words }
  },
  system: (content) => ({ role: "system", content }),
  prefill: (content) => ({ role: "assistant", content }),
  results(calls, shape, ttl) {
    const body = { parts: { content: [text("dry")] }, error: { content: "failed", is_error: true }, empty: {} }[shape]
    const content = calls.map((id) => ({ type: "tool_result", tool_use_id: id, ...(body ?? { content: "dry" }) }))
    return [{ role: "user", content: content.with(-1, { ...content.at(-1), ...marker(ttl) }) }]
  },
  stopped(how, [reply]) {
    const content = { words: "I was", thought: reply.content.slice(0, 1) }[how]
    return content ? [{ role: "assistant", content }] : []
  },
  withoutThinking: (message) => ({ ...message, content: message.content.filter(({ type }) => type !== "thinking") }),
  async ask({ messages, setup, model, fetch, session }) {
    const deferred = [
      { name: "archive", input_schema: schema, defer_loading: true },
      { type: "mcp_toolset", mcp_server_name: "zoo", default_config: { defer_loading: true } },
    ]
    const tools = [
      { type: "web_search_20250305", name: "web_search" },
      { name: "inspect", input_schema: schema, ...marker(setup.onTools) },
      ...(setup.defers ? deferred : []),
    ]
    const system = setup.hasSystem ? { system: [{ ...text(ownSystem), ...marker(setup.onSystem) }] } : {}
    const params = { model, max_tokens: 999, thinking: { type: "adaptive" }, tools, ...system, messages }
    const send = (body) => post(fetch, ...platforms[platform](body))
    const { content } = await call(
      prepareAnthropic,
      session,
      { ...params, ...marker(setup.onTop) },
      setup.options,
      send,
    )
    const calls = content.filter(({ type }) => type === "tool_use").map(({ id }) => id)
    return { reply: [{ role: "assistant", content }], calls }
  },
})

/** `isGateway`: the app may place Anthropic's markers. */
export function chatWire({ isGateway = false, options = {} } = {}) {
  const mark = (ttl) => marker(isGateway && ttl)
  return {
    user(words, { file, ttl }) {
      const url = `data:${files[file]};base64,${data}`
      const last =
        file === "image" ? { type: "image_url", image_url: { url } } : { type: "file", file: { file_data: url } }
      const content = file ? [text(words), { ...last, ...mark(ttl) }] : [{ ...text(words), ...mark(ttl) }]
      return { role: "user", content: file || ttl ? content : words }
    },
    system: (content) => ({ role: "system", content }),
    prefill: (content) => ({ role: "assistant", content }),
    results: (calls, shape, ttl) =>
      calls.map((id) => ({
        ...{ role: "tool", tool_call_id: id, ...(id === calls.at(-1) && mark(ttl)) },
        content: { parts: [text("dry")], json: '{"dry":true}', empty: "" }[shape] ?? "dry",
      })),
    stopped: (how) => (how === "nothing" ? [] : [{ role: "assistant", content: how === "words" ? "I was" : "" }]),
    async ask({ messages, setup, model, fetch, session }) {
      const content = setup.onSystem ? [{ ...text(ownSystem), ...mark(setup.onSystem) }] : ownSystem
      const params = {
        ...{ model, reasoning_effort: "high", ...mark(setup.onTop) },
        tools: [{ type: "function", function: { name: "inspect", parameters: schema }, ...mark(setup.onTools) }],
        messages: [...(setup.hasSystem ? [{ role: "system", content }] : []), ...messages],
      }
      const send = (body) => post(fetch, "/v1/chat/completions", body)
      const { message } = (await call(prepareOpenAI, session, params, { ...setup.options, ...options }, send))
        .choices[0]
      return { reply: [message], calls: message.tool_calls?.map(({ id }) => id) ?? [] }
    },
  }
}

export function responsesWire({ isGateway = false } = {}) {
  const input = (text) => ({ type: "input_text", text })
  const breakpoint = (ttl) => (ttl ? { prompt_cache_breakpoint: { mode: "explicit" } } : {})
  const tool = (name) => ({ type: "function", name, parameters: schema })
  return {
    user(words, { file, ttl }) {
      const last = file ? [{ type: "input_file", file_data: `data:${files[file]};base64,${data}` }] : []
      return { role: "user", content: file || ttl ? [{ ...input(words), ...breakpoint(ttl) }, ...last] : words }
    },
    system: (content) =>
      [
        { role: "developer", content },
        { type: "additional_tools", role: "developer", tools: [tool("weigh")] },
        { type: "configuration_update", reasoning: { effort: "low" } },
      ][content.length % 3],
    prefill: (content) => ({ role: "assistant", content }),
    results: (calls, shape) =>
      calls.map((call_id) => ({
        ...{ type: "function_call_output", call_id },
        output: { parts: [input("dry")], empty: "" }[shape] ?? "dry",
      })),
    stopped: (how) => (how === "words" ? [{ role: "assistant", content: "I was" }] : []),
    async ask({ messages, setup, model, fetch, session }) {
      const params = {
        ...{ model, input: messages, reasoning: { effort: "high" }, ...marker(isGateway && setup.onTop) },
        ...(setup.hasSystem && { instructions: ownSystem }),
        tools: [tool("inspect"), ...(setup.defers ? [{ ...tool("archive"), defer_loading: true }] : [])],
      }
      const send = (body) => post(fetch, "/v1/responses", body)
      const { output } = await call(prepareOpenAI, session, params, setup.options, send)
      return { reply: output, calls: output.flatMap(({ call_id }) => call_id ?? []) }
    },
  }
}
