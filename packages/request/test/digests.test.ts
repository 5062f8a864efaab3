import { expect, test } from "vitest"
import { digestItem, RequestDigester } from "../src/index.ts"

const neutral = ({ role = "user", content, ...rest }) => ({ role, content, ordered: content, positions: 1, ...rest })
const last = (...items) => items.reduce((before, item) => digestItem(neutral, item, before), undefined)
const format = { name: "plain", neutralMessage: neutral, neutralTool: neutral }
const request = (messages) => ({ format, tools: [], deferredTools: [], system: [], messages })

test("a digest covers every message up to its own, with who said it", () => {
  const [a, b] = [{ content: "a" }, { content: "b" }]
  const lists = [[a, b], [b, a], [b], [{ content: "ab" }], [a, { ...b, role: "assistant" }]]
  expect(new Set(lists.map((list) => last(...list).history)).size).toBe(lists.length)
  expect(last(a, b).history).toBe(last({ ...a }, { ...b }).history)
})

test.each([
  ["key order", { content: { b: 2, a: 1 } }],
  ["thinking", { content: { a: 1, b: 2 }, thinking: "signature\n" }],
])("%s changes what the provider caches, but not which history it is", (_, other) => {
  const plain = last({ content: { a: 1, b: 2 } })
  expect(last(other).history).toBe(plain.history)
  expect(last(other).prefix).not.toBe(plain.prefix)
})

test("a compaction block starts the history afresh", () => {
  const summary = { content: "summary", compaction: "summary" }
  expect(last({ content: "old" }, summary).history).toBe(last(summary).history)
})

test("a message that was edited in place is noticed", () => {
  const digester = new RequestDigester(1_000_000)
  const messages = [{ content: { text: "a" } }, { content: { text: "b" } }]
  const before = digester.digest("chat", request(messages)).messages[1].history
  messages[0].content.text = "edited"
  const after = digester.digest("chat", request(messages)).messages[1].history
  expect(after).not.toBe(before)
  expect(after).toBe(last(...messages).history)
})

test("a circular message is refused", () => {
  const content = {}
  content.self = content
  expect(() => new RequestDigester(1_000_000).digest("chat", request([{ content }]))).toThrow(
    expect.objectContaining({ _tag: "InvalidInputError", message: expect.stringContaining("malformed") }),
  )
})
