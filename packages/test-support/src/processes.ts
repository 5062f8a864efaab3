import { type ChildProcess, fork } from "node:child_process"
import { once } from "node:events"

type Handlers = Readonly<Record<string, (...args: never[]) => unknown>>

/** The other process's handlers, as seen from this one. */
export type Remote<H extends Handlers> = {
  readonly [Name in keyof H]: (...args: Parameters<H[Name]>) => Promise<Awaited<ReturnType<H[Name]>>>
}

type Message =
  | { readonly id: number; readonly name: string; readonly args: never[] }
  | { readonly id: number; readonly result?: unknown; readonly error?: { readonly message: string } }

/** Answers the other process's calls with `handlers`, and gives the means to call its own. */
export function connect<H extends Handlers>(other: ChildProcess | NodeJS.Process, handlers: Handlers): Remote<H> {
  const waiting = new Map<number, PromiseWithResolvers<unknown>>()
  const send = (message: Message): unknown =>
    (other as ChildProcess).send(
      message,
      (error: Error | null) => error && "name" in message && waiting.get(message.id)?.reject(error),
    )
  let calls = 0
  other.on("message", async (message: Message) => {
    const { id } = message
    if ("name" in message) {
      try {
        send({ id, result: await handlers[message.name]?.(...message.args) })
      } catch (error) {
        send({ id, error: { ...(error as object), message: (error as Error).message } })
      }
      return
    }
    if (message.error) waiting.get(id)?.reject(Object.assign(new Error(), message.error))
    else waiting.get(id)?.resolve(message.result)
    waiting.delete(id)
  })
  other.on("disconnect", () => {
    for (const call of waiting.values()) call.reject(new Error("The other process has gone."))
  })
  const call = (name: string, args: never[]): Promise<unknown> => {
    const reply = Promise.withResolvers()
    waiting.set(++calls, reply)
    send({ id: calls, name, args })
    return reply.promise
  }
  const get = (_: object, name: string): unknown => name !== "then" && ((...args: never[]) => call(name, args))
  return new Proxy({}, { get }) as Remote<H>
}

export interface Child<H extends Handlers> {
  readonly call: Remote<H>
  /** As `kill -9`. */
  kill(): Promise<void>
}

/** Runs a module in a process of its own, with `settings` as JSON in its first argument. */
export function startChild<H extends Handlers>(
  module: URL,
  settings: object,
  handlers: Handlers,
  execArgv: string[] = [],
): Child<H> {
  const child = fork(module, [JSON.stringify(settings)], { execArgv })
  return {
    call: connect<H>(child, handlers),
    async kill() {
      if (child.kill("SIGKILL")) await once(child, "exit")
    },
  }
}

/** Node's arguments for a child in which `warmline` is the sources. */
export const onSources = ["--import", new URL("use-sources.ts", import.meta.url).href]

/** The address of the source behind a published name, such as `warmline/redis`. */
export function sourceOf(name: string): string {
  const [, subpath = "index"] = name.split("/")
  return new URL(`../../public/src/${subpath}.ts`, import.meta.url).href
}
