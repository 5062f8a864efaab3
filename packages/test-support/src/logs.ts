export function usage(written: number, read: number, output = 10) {
  return { input_tokens: 3, cache_creation_input_tokens: written, cache_read_input_tokens: read, output_tokens: output }
}

/** A line of a transcript that holds a reply, `second` seconds into the session. */
export function replyLine(id: string, second: number, counts: object, fields = {}) {
  const timestamp = new Date(Date.UTC(2027, 0, 4) + second * 1000).toISOString()
  const message = { id, role: "assistant", model: "claude-opus-4-8", content: [], usage: counts }
  return { type: "assistant", sessionId: "s", timestamp, message, ...fields }
}

/** A logged request with `turns` user messages. */
export function requestLine(turns: number, system: unknown, counts: object) {
  const messages = Array.from({ length: turns * 2 - 1 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Private message ${index}`,
  }))
  const tools = [{ name: "find", description: "Private description", input_schema: { type: "object" } }]
  const request = { model: "claude-opus-4-8", cache_control: { type: "ephemeral" }, tools, system, messages }
  return { request, response: { id: `msg_${turns}`, content: [], usage: counts } }
}
