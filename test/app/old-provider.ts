import assert from "node:assert/strict"
import { test } from "node:test"
import { generateText, type ModelMessage, wrapLanguageModel } from "ai"
import { createAnthropic } from "old-provider"
import { warm } from "warmline/ai-sdk"
import { claude, setUp } from "./support.ts"

test("ai 7 with a provider that refuses system notes names the way out", async () => {
  const { session, connection, onReceipt, converse } = setUp()
  const middleware = warm(session, {}, { onReceipt })
  const model = wrapLanguageModel({ model: createAnthropic(connection)(claude), middleware })
  const messages: ModelMessage[] = []
  const conversation = converse(async (content) => {
    messages.push({ role: "user", content })
    messages.push(...(await generateText({ model, messages, maxOutputTokens: 100 })).response.messages)
  })
  await assert.rejects(conversation, { message: /Upgrade it \(@ai-sdk\/anthropic to 4/ })
})
