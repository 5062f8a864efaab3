import { InvalidInputError } from "@warmline/errors"

const prepareEach = "Make each of its requests with prepare, and send the batch"
const wholeHistory = "Use an API that carries the whole history, or make this call"
const session = "Put the text of session.resolve in its instructions, and make this call"

/** The paths at which a POST makes a model write text, but whose requests warmline cannot give sections. */
const paths: ReadonlyArray<readonly [path: RegExp, what: string, wayOut: string]> = [
  [/\/v1\/complete$|(?<!\/chat)\/completions$|:generate(?:Text|Message|Answer)$/, "a legacy completion", wholeHistory],
  [/\/batches$|:batchGenerateContent$|\/batchPredictionJobs$/, "a batch", prepareEach],
  [/\/threads\/(?:[^/]+\/)?runs$|\/submit_tool_outputs$/, "an assistant's run", wholeHistory],
  [/\/(?:agents|v1)\/sessions(?:\/[^/]+\/events)?$|\/chatkit\/sessions$/, "a hosted agent's session", session],
  [/\/realtime\/(?:calls|sessions|client_secrets)$|\/live\/sessions$/, "a realtime session", session],
  [/\/interactions$/, "Gemini's Interactions API", "Use generateContent, or make this call"],
  [
    /\/model\/[^/]+\/converse(?:-stream)?$/,
    "Bedrock Converse here",
    "Use warmline/bedrock or warmline/ai-sdk, or make this call",
  ],
  [/\/language-model$/, "the AI Gateway's own API here", "Use warmline/ai-sdk, or make this call"],
  [
    /\/api\/(?:chat|generate)$|\/v\d\/chat$|:(?:rawPredict|streamRawPredict)$/,
    "this server's own API",
    "Use its OpenAI-compatible endpoint or warmline/ai-sdk, or make this call",
  ],
]

export function unservable(what: string, wayOut: string): InvalidInputError {
  const message = `warmline cannot serve ${what}, so it would go without sections. ${wayOut} with a client that has no warmline.`
  return new InvalidInputError({ message })
}

/** The error for Bedrock's InvokeModel, unless the model writes no text. */
export function unservableInvoke(modelId: string): InvalidInputError | undefined {
  if (/embed|rerank|image|canvas|reel|stability\.|luma\./.test(modelId)) return undefined
  const wayOut = "Use Converse, or @anthropic-ai/bedrock-sdk with warmline/anthropic, or make this call"
  return unservable("Bedrock's InvokeModel", wayOut)
}

export function pathOf(url: string): string {
  return url.split(/[?#]/, 1)[0] as string
}

/** The error for a POST that no provider serves, if it must not pass through. Embeddings, files and the like may. */
export function unservablePost(url: string, body: unknown): InvalidInputError | undefined {
  const path = pathOf(url)
  const invoked = /\/model\/([^/]+)\/invoke(?:-with-response-stream)?$/.exec(path)?.[1]
  if (invoked) return unservableInvoke(invoked)
  const [, what, wayOut] = paths.find(([pattern]) => pattern.test(path)) ?? []
  if (!what || !wayOut) return undefined
  // One of OpenAI's batches names the endpoint that all its requests go to.
  const text = typeof body === "string" ? body : JSON.stringify(body)
  return /"endpoint":\s*"[^"]{0,20}\/(?:embeddings|moderations|images|videos)/.test(text ?? "")
    ? undefined
    : unservable(what, wayOut)
}
