import { createSimulator } from "warmline/testing"

export interface Connection {
  readonly apiKey: string
  readonly fetch: typeof fetch
}

/** Options for an SDK: the real provider if the variable holds a key, and otherwise the simulator. */
export function connection(variable: "ANTHROPIC_API_KEY" | "OPENAI_API_KEY"): Connection {
  const apiKey = process.env[variable]
  if (apiKey) return { apiKey, fetch }
  console.log(`${variable} is not set, so replies and token counts are simulated.`)
  return { apiKey: "offline", fetch: createSimulator({ log: false }).fetch }
}

/** Stands in for a real handbook. A provider caches nothing shorter than 512 to 4,096 tokens. */
export const handbook = Array.from(
  { length: 120 },
  (_, index) => `Article ${index + 1}: a question about order type ${index + 1} is answered within one working day.`,
).join("\n")
