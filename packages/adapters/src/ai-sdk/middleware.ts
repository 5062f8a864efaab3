import type { wrapLanguageModel } from "ai"

/** The installed SDK's `LanguageModelMiddleware`, a name that the first releases of `ai` 5 do not export. */
export type Middleware = Exclude<Parameters<typeof wrapLanguageModel>[0]["middleware"], readonly unknown[]>
