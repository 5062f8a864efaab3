import { aiSdk, watchParts } from "@warmline/providers/ai-sdk"
import { createObserver, type ObserveOptions } from "../observer.ts"
import type { Middleware } from "./middleware.ts"

/** Language-model middleware that records each call for the audit. It changes no call. */
export function observe(options: ObserveOptions): Middleware {
  const observer = createObserver(options)
  return {
    specificationVersion: "v4",
    async wrapGenerate({ model, params, doGenerate }) {
      const record = observer(aiSdk, () => ({ model, params }))
      const result = await doGenerate()
      record(result)
      return result
    },
    async wrapStream({ model, params, doStream }) {
      const record = observer(aiSdk, () => ({ model, params }))
      const result = await doStream()
      return { ...result, stream: result.stream.pipeThrough(watchParts(async (answer) => record(answer))) }
    },
  }
}
