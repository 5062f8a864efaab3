import { InvalidInputError } from "@warmline/errors"
import type { Client } from "./script-runner.ts"

/** The part of a node-redis client that the store needs. Its cluster, sentinel and pool have no `isPubSubActive`. */
export interface NodeRedisClient {
  readonly isOpen: boolean
  readonly isReady: boolean
  readonly isPubSubActive: boolean
  readonly options?: object | undefined
  sendCommand(args: string[], options?: object): Promise<unknown>
  on(event: "ready", listener: () => void): unknown
  off(event: "ready", listener: () => void): unknown
}

const unsupported =
  "redisStore takes node-redis's createClient(), 4.6 or later and without legacyMode. " +
  "For a cluster or for sentinels, give it an ioredis client."

/**
 * Gives a node-redis client the part of ioredis's interface that the store uses on a lone server. Its cluster client is
 * refused: that cannot be told to look for new masters, so an erase could miss one.
 */
export function fromNodeRedis(client: NodeRedisClient): Client {
  const settings: { keyPrefix?: unknown; legacyMode?: boolean } = client.options ?? {}
  if (typeof client.isPubSubActive !== "boolean" || settings.legacyMode) {
    throw new InvalidInputError({ message: unsupported })
  }
  const keyPrefix = String(settings.keyPrefix ?? "")
  // Whatever types the app has mapped replies to, the store reads strings.
  const send = (...args: unknown[]): Promise<unknown> => client.sendCommand(args.map(String), { typeMapping: {} })
  let wasReady = false
  const view = {
    isCluster: false,
    options: { keyPrefix },
    get status(): string {
      wasReady ||= client.isReady
      return client.isReady ? "ready" : !client.isOpen ? "end" : wasReady ? "reconnecting" : "connecting"
    },
    /** For `eval` and `evalsha`. `sendCommand` does not know which arguments are keys, so it prefixes none. */
    call: (command: string, [script, keys, ...args]: [string, number, ...string[]]) =>
      send(command, script, keys, ...args.map((arg, index) => (index < keys ? keyPrefix + arg : arg))),
    scan: (...args: unknown[]) => send("scan", ...args),
    on: client.on.bind(client),
    off: client.off.bind(client),
  }
  return view as unknown as Client
}
