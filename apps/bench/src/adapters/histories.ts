import { createHash } from "node:crypto"

export const contents = ["ASCII", "non-ASCII", "images"] as const
export const grains = ["few large", "many small"] as const

export interface Turn {
  readonly role: "user" | "assistant"
  readonly text: string
  /** A PNG in base64. */
  readonly image?: string
}

const sentences = {
  ASCII: 'The handler returns early if (count < limit) and logs "done".\nSee src/queue.ts for the rest. ',
  "non-ASCII": "処理は上限で終わります — voilà, c’est réglé. Очередь пуста 🙂\nSee src/queue.ts for the rest. ",
}

/** A conversation of about `bytes` that ends with a question: 21 messages, or messages of 200 bytes. */
export function history(bytes: number, content: (typeof contents)[number], grain: (typeof grains)[number]): Turn[] {
  const count = grain === "few large" ? 21 : Math.round(bytes / 200) | 1
  const sentence = sentences[content === "images" ? "ASCII" : content]
  // Half of the bytes are in five images.
  const textBytes = (content === "images" ? bytes / 2 : bytes) / count - 30
  const chars = Math.round((textBytes * sentence.length) / Buffer.byteLength(sentence))
  const imageEvery = 2 * Math.ceil(count / 10)
  return Array.from({ length: count }, (_, index) => {
    const text = `${index} ${sentence.repeat(Math.ceil(chars / sentence.length))}`.slice(0, chars).toWellFormed()
    if (content !== "images" || index % imageEvery !== 0) return { role: index % 2 ? "assistant" : "user", text }
    const noise = createHash("shake128", { outputLength: Math.round(bytes * 0.075) }).update(text)
    return { role: "user", text, image: noise.digest("base64") }
  })
}
