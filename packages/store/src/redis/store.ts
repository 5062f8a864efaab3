import { InvalidInputError } from "@warmline/errors"
import { chunksOf } from "effect/Array"
import {
  type InvalidationsRow,
  lifetime,
  type MemoWrite,
  nonce,
  type OpenRequest,
  type SessionRow,
  type SharedRow,
  type StoreBackend,
} from "../encoded/backend.ts"
import { createStore, type PersistentStore } from "../encoded/persistent-store.ts"
import { parseSessionKey, sessionKey } from "../session-key.ts"
import { defaultTimeout, type Namespace } from "../store.ts"
import { fromNodeRedis, type NodeRedisClient } from "./node-redis.ts"
import { scan } from "./scan.ts"
import { type Client, ScriptRunner, unavailable } from "./script-runner.ts"

/** An ioredis client or cluster client, written out so that warmline's own types need neither package installed. */
interface IoredisClient {
  readonly status: string
  call(command: never, ...args: never): unknown
}

/**
 * Keeps sessions in Redis or Valkey 7 or later, on your ioredis client or cluster client, or your node-redis client.
 * It sends nothing until it is used, and never closes the client.
 */
export function redisStore(client: IoredisClient | NodeRedisClient): PersistentStore {
  const { call, status, sendCommand } = (client ?? {}) as Partial<IoredisClient & NodeRedisClient>
  if (typeof call === "function" && typeof status === "string") return createStore(redisBackend(client as Client))
  if (typeof sendCommand === "function") return createStore(redisBackend(fromNodeRedis(client as NodeRedisClient)))
  const message = "redisStore needs an ioredis client or a node-redis client, as in redisStore(new Redis(url))."
  throw new InvalidInputError({ message })
}

const root = "warmline:"
const removeAttempts = 3

interface Keys {
  readonly invalidations: string
  readonly declarations: string
  readonly session: string
  readonly shared: string
  readonly text: string
}

function keysOf(namespace: Namespace): Keys {
  const base = root + sessionKey([namespace.name])
  return {
    invalidations: `${base}i`,
    declarations: `${base}d`,
    session: `${base}s/`,
    shared: `${base}e/`,
    text: `${base}t/`,
  }
}

/** An integer reply. A client with `stringNumbers` gives it as a string. */
type Int = number | string
type Maybe = string | null
type Pair = [id: string, entry: string] | null
type PeekReply = [string, Maybe, string[], string[], Int, ...Int[]]
type OpenReply = [string, string, Int, Maybe, string[], Int, string, Maybe, string[], Int, Int]

const yes = (reply: Int): boolean => Number(reply) === 1
const flag = (on: boolean): string => (on ? "1" : "0")
const ttlOf = (namespace: Namespace): string => String(lifetime(namespace.sessionTtl))
const sharedRow = (pair: Pair): SharedRow | undefined => (pair ? { id: pair[0], entry: pair[1] } : undefined)

const unchanged = { memo: undefined, texts: [], sharedTextRefs: [], log: undefined }

function sessionRow(reply: OpenReply): SessionRow {
  const [
    incarnationId,
    etag,
    revision,
    memo,
    texts,
    mayHaveLostWrites,
    sharedTextRefs,
    position,
    items,
    restarted,
    whole,
  ] = reply
  return {
    incarnationId,
    etag,
    revision: Number(revision),
    memo: memo ?? undefined,
    texts,
    mayHaveLostWrites: yes(mayHaveLostWrites),
    sharedTextRefs: sharedTextRefs.match(/\S+/g) ?? [],
    log: position === null ? undefined : { items, cursor: position, whole: yes(whole) },
    restarted: yes(restarted),
  }
}

function memoArgs({ memo, texts, sharedTextRefs }: MemoWrite): string[] {
  const args = [memo, sharedTextRefs.join(" ")]
  for (const [digest, text] of texts) args.push(digest, text ?? "")
  return args
}

function redisBackend(client: Client): StoreBackend {
  const runners = new Map<number, ScriptRunner>()
  const runner = (namespace?: Namespace): ScriptRunner => {
    const timeout = namespace?.timeout ?? defaultTimeout
    const found = runners.get(timeout) ?? new ScriptRunner(client, timeout)
    runners.set(timeout, found)
    return found
  }
  const knownKeys = new WeakMap<Namespace, Keys>()
  const keys = (namespace: Namespace): Keys => {
    if (!knownKeys.has(namespace)) knownKeys.set(namespace, keysOf(namespace))
    return knownKeys.get(namespace) as Keys
  }
  const onSession = <Reply>(name: string, namespace: Namespace, session: string, args?: string[]): Promise<Reply> =>
    runner(namespace).run(name, keys(namespace).session + session, args)

  async function openSession(namespace: Namespace, session: string, request: OpenRequest): Promise<SessionRow> {
    const { version, renew, cursor } = request
    const args = [nonce(), ttlOf(namespace), flag(renew), version.incarnationId, version.etag, String(version.revision)]
    if (cursor !== undefined) args.push(cursor)
    return sessionRow(await onSession<OpenReply>("open", namespace, session, args))
  }

  async function readInvalidations(namespace: Namespace, request: OpenRequest): Promise<InvalidationsRow> {
    const { invalidations: known, renew } = request
    const key = keys(namespace).invalidations
    const args = [ttlOf(namespace), flag(renew), known.epoch, String(known.seq)]
    const reply = runner(namespace).read<[string, Int, string[], Int, Int]>(`${key} ${args}`, "changes", key, [
      nonce(),
      ...args,
    ])
    const [epoch, seq, members, restarted, beganEpoch] = await reply
    const added = chunksOf(members, 2).map(([member, score]) => {
      const [section = "", scope = ""] = parseSessionKey(member)
      return { section, scope, seq: Number(score) }
    })
    return { epoch, seq: Number(seq), added, restarted: yes(restarted), beganEpoch: yes(beganEpoch) }
  }

  /** An `open` that moves only a few ids if nothing has changed. */
  async function check(namespace: Namespace, key: string, request: OpenRequest) {
    const { version, invalidations: known } = request
    const headKey = keys(namespace).invalidations
    const [head, reply] = await Promise.all([
      runner(namespace).read(headKey, "head", headKey),
      onSession<OpenReply | Int | null>("check", namespace, key, [version.etag, String(version.revision)]),
    ])
    const found = Array.isArray(reply) ? sessionRow(reply) : reply && { ...unchanged, ...version }
    const isHeadKnown = head === known.epoch + known.seq
    if (found && isHeadKnown) return { session: found, invalidations: { ...known, added: [] } }
    const [session, invalidations] = await Promise.all([
      found || openSession(namespace, key, request),
      readInvalidations(namespace, request),
    ])
    return { session, invalidations }
  }

  return {
    now: () => Date.now(),
    keepsOrder: (namespace) => runner(namespace).isOneServer,

    async open(namespace, key, request) {
      if (!request.renew && request.cursor === undefined) return check(namespace, key, request)
      const wantsTexts = request.wantsSharedTexts && runner(namespace).isOneServer
      const [session, invalidations, sharedTexts] = await Promise.all([
        openSession(namespace, key, request),
        readInvalidations(namespace, request),
        wantsTexts && onSession<string[]>("texts", namespace, key, [String(`s/${key}`.length)]),
      ])
      return { session: sharedTexts ? { ...session, sharedTexts } : session, invalidations }
    },

    async commit(namespace, session, etag, write) {
      const args = [nonce(), etag, ...memoArgs(write)]
      const reply = await onSession<[string, Int] | null>("commit", namespace, session, args)
      return reply ? { etag: reply[0], revision: Number(reply[1]) } : undefined
    },

    async save(namespace, session, { etag, cursor, memo, log: { items, sharedTextRefs } }) {
      const log = [cursor, sharedTextRefs.join(" "), String(items.length), ...items]
      const args = [nonce(), etag, ...log, ...(memo ? memoArgs(memo) : [])]
      const reply = await onSession<[string, string, Int] | null>("save", namespace, session, args)
      return reply ? { cursor: reply[0], etag: reply[1], revision: Number(reply[2]) } : undefined
    },

    append: (namespace, session, incarnationId, { items, sharedTextRefs }) =>
      onSession<Int>("append", namespace, session, [incarnationId, sharedTextRefs.join(" "), ...items]).then(yes),

    replaceLog: (namespace, session, incarnationId, cursor, { items, sharedTextRefs }) =>
      onSession<Int>("replace", namespace, session, [
        nonce(),
        incarnationId,
        cursor,
        sharedTextRefs.join(" "),
        ...items,
      ]).then(yes),

    shared(namespace, name) {
      const key = keys(namespace).shared + sessionKey([name])
      return runner(namespace).read<Pair>(key, "shared", key).then(sharedRow)
    },

    share(namespace, name, { id, entry }, ttl, replaces) {
      const key = keys(namespace).shared + sessionKey([name])
      return runner(namespace)
        .run<Pair>("share", key, [id, entry, String(ttl), replaces])
        .then(sharedRow)
    },

    async text(namespace, digest) {
      const key = keys(namespace).text + digest
      return (await runner(namespace).read<Maybe>(key, "text", key)) ?? undefined
    },

    keepText: (namespace, digest, ttl, text) =>
      runner(namespace)
        .run<Int>("keep", keys(namespace).text + digest, text ? [String(ttl), text] : [String(ttl)])
        .then(yes),

    async invalidate(namespace, section, scope) {
      await runner(namespace).run("invalidate", keys(namespace).invalidations, [
        nonce(),
        ttlOf(namespace),
        sessionKey([section, scope]),
      ])
    },

    async announce(namespace, ids) {
      const args = [String(namespace.now()), ...ids]
      const [pairs, clock] = await runner(namespace).run<[string[], Int | null]>(
        "announce",
        keys(namespace).declarations,
        args,
      )
      const times = Object.fromEntries(chunksOf(pairs, 2).map(([id, time]) => [id, Number(time)]))
      return { times, clock: clock === null ? undefined : Number(clock) }
    },

    // Other writes are fenced by an etag or an incarnation id. A removal is unconditional, so it carries a deadline on the
    // server's clock: one that arrives after its caller was told of a failure does nothing.
    async remove(namespace, session) {
      // The caller is still waiting if it hears that the removal was late, so this process had stalled.
      for (let attempt = 0; attempt < removeAttempts; attempt++) {
        const now = await onSession<Int | null>("clock", namespace, session)
        if (now === null) return false
        const reply = await onSession<Int>("remove", namespace, session, [
          String(Number(now) + runner(namespace).deadline),
        ])
        if (reply !== "late") return yes(reply)
      }
      throw unavailable("the removal kept arriving after its deadline.")
    },

    async sessions(namespace, prefix) {
      const { session } = keys(namespace)
      const found = new Set<string>()
      await scan(client, runner(namespace), session + prefix, (key) => found.add(key.slice(session.length)))
      return [...found]
    },

    async record(namespace, writes) {
      await Promise.all(
        writes.map(({ session, incarnationId, records }) =>
          onSession("record", namespace, session, [nonce(), incarnationId, ...records]),
        ),
      )
    },

    async records(namespace, session) {
      const records: string[] = []
      let after = "0"
      do {
        const [next, page] = await onSession<[Int, string[]]>("records", namespace, session, [after])
        records.push(...page)
        after = String(next)
      } while (after !== "0")
      return records
    },

    async peek(namespace, session, withLog) {
      const reply = await onSession<PeekReply | null>("peek", namespace, session, [flag(withLog)])
      if (!reply) return undefined
      const [incarnationId, memo, texts, items, mayHaveLostWrites, ...counts] = reply
      const [ttl = 0, expiresIn = 0, logItems = 0, records = 0] = counts.map(Number)
      return {
        incarnationId,
        memo: memo ?? undefined,
        texts,
        items,
        mayHaveLostWrites: yes(mayHaveLostWrites),
        ttl,
        expiresIn,
        logItems,
        records,
      }
    },

    async registries() {
      const names = new Set<string>()
      await scan(client, runner(), root, (key) => {
        const [name] = parseSessionKey(key.slice(root.length))
        if (name) names.add(name)
      })
      return [...names]
    },
  }
}
