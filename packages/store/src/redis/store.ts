import { InvalidInputError } from "@warmline/errors"
import { chunksOf } from "effect/Array"
import { type Backend, lifetime, nonce, type SharedRow } from "../encoded/backend.ts"
import { EncodedStore, type PersistentStore } from "../encoded/persistent-store.ts"
import { parseSessionKey, sessionKey } from "../session-key.ts"
import { defaultTimeout, type Space } from "../store.ts"
import { type Client, Link, unavailable } from "./link.ts"
import { scan } from "./scan.ts"

/**
 * Keeps sessions in Redis or Valkey 7 or later, on your ioredis client or cluster client.
 * It sends nothing until it is used, and never closes the client.
 */
export function redisStore(client: Client): PersistentStore {
  if (typeof client?.call !== "function" || typeof client.status !== "string") {
    throw new InvalidInputError({ message: "redisStore needs an ioredis client, as in redisStore(new Redis(url))." })
  }
  return new EncodedStore(redisBackend(client))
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

const spaces = new WeakMap<Space, Keys>()

function keys(space: Space): Keys {
  let found = spaces.get(space)
  if (!found) {
    const base = root + sessionKey([space.name])
    found = {
      invalidations: `${base}i`,
      declarations: `${base}d`,
      session: `${base}s/`,
      shared: `${base}e/`,
      text: `${base}t/`,
    }
    spaces.set(space, found)
  }
  return found
}

/** An integer reply. A client with `stringNumbers` gives it as a string. */
type Int = number | string
type Maybe = string | null
type Pair = [id: string, entry: string] | null
type PeekReply = [string, Maybe, string[], string[], Int, ...Int[]]
type OpenReply = [string, string, Int, Maybe, string[], Int, string, Maybe, string[], Int, Int]

const yes = (reply: Int): boolean => Number(reply) === 1
const flag = (on: boolean): string => (on ? "1" : "0")
const ttlOf = (space: Space): string => String(lifetime(space.sessionTtl))
const sharedRow = (pair: Pair): SharedRow | undefined => (pair ? { id: pair[0], entry: pair[1] } : undefined)

function redisBackend(client: Client): Backend {
  const links = new Map<number, Link>()
  const link = (space?: Space): Link => {
    const timeout = space?.timeout ?? defaultTimeout
    const found = links.get(timeout) ?? new Link(client, timeout)
    links.set(timeout, found)
    return found
  }
  const onSession = <Reply>(name: string, space: Space, session: string, args?: string[]): Promise<Reply> =>
    link(space).run(name, keys(space).session + session, args)

  return {
    now: () => Date.now(),

    async unchanged(space, session, stamp, known) {
      const key = keys(space).invalidations
      const [head, current] = await Promise.all([
        link(space).read(key, "head", key),
        onSession("stamp", space, session),
      ])
      return current === stamp && head === known.epoch + known.seq
    },

    async open(space, session, held, renew, cursor) {
      const args = [nonce(), ttlOf(space), flag(renew), held.life, held.stamp, String(held.revision)]
      if (cursor !== undefined) args.push(cursor)
      const reply = await onSession<OpenReply>("open", space, session, args)
      const [life, stamp, revision, memo, texts, doubted, pins, position, items, restarted, whole] = reply
      return {
        life,
        stamp,
        revision: Number(revision),
        memo: memo ?? undefined,
        texts,
        doubted: yes(doubted),
        pins: pins.match(/\S+/g) ?? [],
        log: position === null ? undefined : { items, cursor: position, whole: yes(whole) },
        restarted: yes(restarted),
      }
    },

    async invalidations(space, known, renew) {
      const key = keys(space).invalidations
      const args = [ttlOf(space), flag(renew), known.epoch, String(known.seq)]
      const reply = link(space).read<[string, Int, string[], Int]>(`${key} ${args}`, "changes", key, [nonce(), ...args])
      const [epoch, seq, members, restarted] = await reply
      const added = chunksOf(members, 2).map(([member, score]) => {
        const [section = "", scope = ""] = parseSessionKey(member)
        return { section, scope, seq: Number(score) }
      })
      return { epoch, seq: Number(seq), added, restarted: yes(restarted) }
    },

    async commit(space, session, stamp, { memo, texts }) {
      const args = [nonce(), stamp, memo]
      for (const [digest, text] of texts) args.push(digest, text ?? "")
      const reply = await onSession<[string, Int] | null>("commit", space, session, args)
      return reply ? { stamp: reply[0], revision: Number(reply[1]) } : undefined
    },

    append: (space, session, life, { items, pins }) =>
      onSession<Int>("append", space, session, [life, pins.join(" "), ...items]).then(yes),

    replaceLog: (space, session, life, cursor, { items, pins }) =>
      onSession<Int>("replace", space, session, [nonce(), life, cursor, pins.join(" "), ...items]).then(yes),

    shared(space, name) {
      const key = keys(space).shared + sessionKey([name])
      return link(space).read<Pair>(key, "shared", key).then(sharedRow)
    },

    share(space, name, { id, entry }, ttl, replaces) {
      const key = keys(space).shared + sessionKey([name])
      return link(space)
        .run<Pair>("share", key, [id, entry, String(ttl), replaces])
        .then(sharedRow)
    },

    async text(space, digest) {
      const key = keys(space).text + digest
      return (await link(space).read<Maybe>(key, "text", key)) ?? undefined
    },

    keepText: (space, digest, ttl, text) =>
      link(space)
        .run<Int>("keep", keys(space).text + digest, text ? [String(ttl), text] : [String(ttl)])
        .then(yes),

    async invalidate(space, section, scope) {
      await link(space).run("invalidate", keys(space).invalidations, [
        nonce(),
        ttlOf(space),
        sessionKey([section, scope]),
      ])
    },

    async announce(space, ids) {
      const args = [String(space.now()), ...ids]
      const [pairs, clock] = await link(space).run<[string[], Int | null]>("announce", keys(space).declarations, args)
      const times = Object.fromEntries(chunksOf(pairs, 2).map(([id, time]) => [id, Number(time)]))
      return { times, clock: clock === null ? undefined : Number(clock) }
    },

    // Other writes are fenced by a stamp or a life. A removal is unconditional, so it carries a deadline on the
    // server's clock: one that arrives after its caller was told of a failure does nothing.
    async remove(space, session) {
      // The caller is still waiting if it hears that the removal was late, so this process had stalled.
      for (let attempt = 0; attempt < removeAttempts; attempt++) {
        const now = await onSession<Int | null>("clock", space, session)
        if (now === null) return false
        const reply = await onSession<Int>("remove", space, session, [String(Number(now) + link(space).deadline)])
        if (reply !== "late") return yes(reply)
      }
      throw unavailable("the removal kept arriving after its deadline.")
    },

    async sessions(space, prefix) {
      const { session } = keys(space)
      const found = new Set<string>()
      await scan(client, link(space), session + prefix, (key) => found.add(key.slice(session.length)))
      return [...found]
    },

    async record(space, writes) {
      await Promise.all(
        writes.map(({ session, life, records }) => onSession("record", space, session, [nonce(), life, ...records])),
      )
    },

    async records(space, session) {
      const records: string[] = []
      let after = "0"
      do {
        const [next, page] = await onSession<[Int, string[]]>("records", space, session, [after])
        records.push(...page)
        after = String(next)
      } while (after !== "0")
      return records
    },

    async peek(space, session, withLog) {
      const reply = await onSession<PeekReply | null>("peek", space, session, [flag(withLog)])
      if (!reply) return undefined
      const [life, memo, texts, items, doubted, ...counts] = reply
      const [ttl = 0, expiresIn = 0, logItems = 0, records = 0] = counts.map(Number)
      return { life, memo: memo ?? undefined, texts, items, doubted: yes(doubted), ttl, expiresIn, logItems, records }
    },

    async registries() {
      const names = new Set<string>()
      await scan(client, link(), root, (key) => {
        const [name] = parseSessionKey(key.slice(root.length))
        if (name) names.add(name)
      })
      return [...names]
    },
  }
}
