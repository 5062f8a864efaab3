import { spawn } from "node:child_process"
import Anthropic from "@anthropic-ai/sdk"
import OpenAI from "openai"
import { expect, it, onTestFinished } from "vitest"
import { main, project } from "./project.ts"

it("serves both SDKs on loopback, and prints a receipt for each call", async () => {
  const server = spawn(process.execPath, [main, "simulate", "--port", "0", "--reply", "Hello."])
  onTestFinished(() => void server.kill())
  let output = ""
  server.stdout.on("data", (chunk) => {
    output += chunk
  })
  await expect.poll(() => output, { timeout: 30_000 }).toContain("OPENAI_BASE_URL")
  const [anthropicUrl, openaiUrl] = output.match(/http:\/\/127\.0\.0\.1\S+/g)

  const { messages } = new Anthropic({ apiKey: "test", baseURL: anthropicUrl })
  const params = {
    model: "claude-opus-5-6",
    max_tokens: 10,
    cache_control: { type: "ephemeral" },
    messages: [{ role: "user", content: "word".repeat(1000) }],
  }
  await messages.create(params)
  expect((await messages.stream(params).finalMessage()).usage.cache_read_input_tokens).toBe(1000)
  await expect(messages.create({ ...params, messages: [] })).rejects.toMatchObject({ status: 400 })
  const openai = new OpenAI({ apiKey: "test", baseURL: openaiUrl })
  expect((await openai.responses.create({ model: "gpt-5.6-sol", input: "Hi" })).output_text).toBe("Hello.")
  await expect.poll(() => output).toMatch(/\[call 2\] claude-opus-5-6 in=3 cache_read=1000 .*\n\[call 3\] 400 /)

  const second = project().run("simulate", "--port", new URL(anthropicUrl).port)
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining("--port 0") })
})
