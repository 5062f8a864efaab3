// Each way to call OpenAI with warmline.
//
//   node examples/openai-calls.ts
import OpenAI from "openai"
import { createRegistry } from "warmline"
import { formatReceipt, observe, prepare, type Receipt, warmClient } from "warmline/openai"
import { type Connection, connection, handbook } from "./offline.ts"

export async function callEachWay(provider: Connection, log: (line: string) => void): Promise<void> {
  const registry = createRegistry({ name: "openai-calls" })
  registry.register({ name: "handbook", text: handbook })
  const session = registry.session("chat")
  const show = (label: string) => (receipt: Receipt) => log(`${label}: ${formatReceipt(receipt)}`)
  const client = new OpenAI(provider)
  const model = "gpt-5.6-sol"

  const plain = await prepare(session, {}, { model, input: "Hello." })
  show("prepare, Responses")(await plain.settle(await client.responses.create(plain.params)))

  const chat = await prepare(session, {}, { model, messages: [{ role: "user", content: "Hello." }] })
  show("prepare, Chat Completions")(await chat.settle(await client.chat.completions.create(chat.params)))

  const streamed = await prepare(session, {}, { model, input: [{ role: "user", content: "Hello." }], stream: true })
  for await (const event of await client.responses.create(streamed.params)) {
    if (event.type === "response.completed") show("prepare, streamed")(await streamed.settle(event.response))
  }

  const warmed = warmClient(client, session, {}, { onReceipt: show("warmClient") })
  await warmed.responses.stream({ model, input: "Hello." }).finalResponse()

  const fetch = observe({ fetch: provider.fetch, onRecord: ({ usage }) => log(`observe: ${formatReceipt({ usage })}`) })
  await client.withOptions({ fetch }).responses.create({ model, input: "Hello." })
}

if (import.meta.main) await callEachWay(connection("OPENAI_API_KEY"), console.log)
