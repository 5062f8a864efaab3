import { lineageOf } from "./family.ts"
import { type ModelOverrides, modelFor } from "./model.ts"

/**
 * Who receives a request. `direct` is the maker of the wire format, `gateway` any gateway without a name here, and
 * `compatible` a server that takes nothing beyond the wire format's basics.
 */
export type Platform =
  "direct" | "vertex" | "bedrock" | "openrouter" | "vercel" | "xai" | "mistral" | "gateway" | "compatible"

const hosts: ReadonlyArray<readonly [Platform, RegExp]> = [
  ["direct", /(?:^|\.)api\.(?:openai|anthropic)\.com$/],
  ["vertex", /aiplatform\.googleapis\.com$/],
  ["bedrock", /^bedrock-runtime[.-].*\.amazonaws\.com$/],
  ["openrouter", /(?:^|\.)openrouter\.ai$/],
  ["vercel", /^ai-gateway\.vercel\.sh$/],
  ["xai", /(?:^|\.)api\.x\.ai$/],
  ["mistral", /^api\.mistral\.ai$/],
]

/** `gateway` for any other host, since what stands behind it is not known. Undefined without a host. */
export function platformOfUrl(url: string | undefined): Platform | undefined {
  const host = url === undefined ? undefined : URL.parse(url)?.hostname
  return host ? (hosts.find(([, pattern]) => pattern.test(host))?.[0] ?? "gateway") : undefined
}

/** What the spelling of an id gives away. `maker` is whose wire format the request is in. */
export function platformOfModel(id: string, maker: "anthropic" | "openai", overrides?: ModelOverrides): Platform {
  if (maker === "openai") {
    const { breakpoints, retention } = modelFor(id, overrides)
    return !id.includes("/") && (breakpoints || retention !== undefined) ? "direct" : "gateway"
  }
  if (/^arn:|^(?:[a-z-]+\.)?anthropic\./.test(id)) return "bedrock"
  if (id.includes("/") && lineageOf(id).family === "claude") return "gateway"
  return id.includes("@") ? "vertex" : "direct"
}
