import { serverPrograms, startRedis, startSentinel, until } from "@warmline/test-support/redis-server"
import { describe, expect, onTestFinished, test } from "vitest"
import { address, ann, recovered, setUp } from "./fleet.ts"

const unavailable = { _tag: "StoreError", reason: "unavailable" }

async function expectOutage(fleet, worker, id = ann) {
  fleet.edition++
  for (let turn = 0; turn < 3; turn++) {
    const { degraded, took, memory } = await worker.turn(id)
    expect([degraded, memory]).toEqual([true, expect.stringContaining(`memory ${fleet.edition}`)])
    expect(took).toBeLessThan(1500)
  }
  await expect(worker.session(id, "clear")).rejects.toMatchObject(unavailable)
  await expect(worker.session(id, "end")).rejects.toMatchObject(unavailable)
  await expect(worker.registry("erase", id.slice(0, 2))).rejects.toMatchObject(unavailable)
}

async function expectWorking(fleet, [a, b], id = ann) {
  await Promise.all([recovered(a, id), recovered(b, id)])
  fleet.edition++
  await a.session(id, "clear")
  const first = await a.turn(id)
  expect(first).toMatchObject({ degraded: false, memory: expect.stringContaining(`memory ${fleet.edition}`) })
  fleet.edition++
  expect((await b.turn(id)).text).toBe(first.text)
}

test("frozen: turns degrade, nothing piles up, and it recovers with the session as it was", async () => {
  const { fleet, server } = await setUp("Redis")
  const workers = await fleet.startMany(2)
  const before = await workers[0].turn(ann)
  await workers[0].registry("flush")
  server.freeze()
  await expectOutage(fleet, workers[0])
  await expect(workers[0].registry("invalidate", "policy")).rejects.toMatchObject(unavailable)
  for (let turn = 0; turn < 200; turn++) await workers[0].turn(["acme", `user ${turn}`])
  expect(await workers[0].queued()).toBeLessThan(5)
  server.thaw()
  expect((await recovered(workers[0])).text).toBe(before.text)
  await expectWorking(fleet, workers)
})

test("frozen and then killed: a client that drops its unanswered commands recovers too", async () => {
  const { fleet, server } = await setUp("Redis")
  const workers = await fleet.startMany(2, { options: { autoResendUnfulfilledCommands: false } })
  server.freeze()
  await expectOutage(fleet, workers[0])
  await server.kill()
  await expectOutage(fleet, workers[0])
  expect(await workers[0].queued()).toBeLessThan(5)
  await server.start()
  await expectWorking(fleet, workers)
})

describe.each(serverPrograms)("%s", (program) => {
  test("flushed, emptied of scripts, or restarted from an older snapshot: no old value comes back", async () => {
    const { fleet, server } = await setUp("Redis", { program })
    const [a, b] = await fleet.startMany(2)
    const before = await a.turn(ann)
    await server.admin.script("FLUSH")
    expect(await b.turn(ann)).toMatchObject({ text: before.text, degraded: false })

    // The session is made again by the same steps, so a stamp that counted would match the one that `a` holds.
    await server.admin.flushall()
    fleet.edition = 2
    for (const worker of [b, a]) expect(await worker.turn(ann)).toMatchObject({ memory: "memory 2 for acme/ann" })

    await server.admin.save()
    fleet.edition = 3
    await b.session(ann, "clear")
    await b.registry("invalidate", "policy")
    await server.kill()
    await server.start()
    expect(await server.admin.exists("warmline:agent/s/acme/ann/chat/")).toBe(1)
    expect(await recovered(a)).toMatchObject({ memory: "memory 3 for acme/ann", policy: "policy 3 for acme" })
    await expectWorking(fleet, [a, b])
  })

  test("full: warm turns go on, writes are refused loudly, and an erase makes room", async () => {
    const { fleet, server } = await setUp("Redis", { program })
    const workers = await fleet.startMany(2)
    const [a, b] = workers
    const before = await a.turn(ann)
    await a.turn(["acme", "bob"])
    await a.registry("flush")
    await server.admin.config("SET", "maxmemory", "1")
    const keys = await server.admin.dbsize()
    // Renewing one session in the same command must not let the others past the limit.
    const [warm, ...cold] = await Promise.all([ann, ["acme", "new"], ["acme", "newer"]].map((id) => b.turn(id)))
    expect(warm).toMatchObject({ text: before.text, degraded: false })
    expect(cold).toMatchObject([{ degraded: true, memory: "memory 1 for acme/new" }, { degraded: true }])
    expect(await server.admin.dbsize()).toBe(keys)
    await expect(a.session(ann, "clear")).rejects.toThrow(/OOM/)
    await expect(a.registry("invalidate", "policy")).rejects.toThrow(/OOM/)
    expect(await a.registry("erase", ["acme", "bob"])).toBe(1)
    await server.admin.config("SET", "maxmemory", "0")
    await expectWorking(fleet, workers)
  })
})

test("evicting any one key never brings a stale value back, or parts two workers", async () => {
  const { fleet, server } = await setUp("Redis")
  const [a, b] = await fleet.startMany(2)
  for (const kind of ["i", "s/*", "e/*", "t/*"]) {
    await Promise.all([a.turn(ann), b.turn(ann)])
    fleet.edition++
    await a.registry("invalidate", "policy")
    await a.session(ann, "emit", "saved")
    if (kind === "t/*") await a.turn(ann)
    expect(await server.admin.del(await server.admin.keys(`warmline:agent/${kind}`))).toBeGreaterThan(0)
    const fresh = { memory: `memory ${fleet.edition} for acme/ann`, policy: `policy ${fleet.edition} for acme` }
    for (const worker of [b, a]) expect(await worker.turn(ann)).toMatchObject({ ...fresh, degraded: false })
  }
  const { computes } = fleet
  await (await fleet.start()).turn(ann)
  expect(fleet.computes).toBe(computes)
})

test("a Sentinel failover that loses an acknowledged clear does not bring the old value back", async () => {
  const { fleet, server } = await setUp("Redis")
  const replica = await startRedis({ args: ["--replicaof", "127.0.0.1", String(server.port)] })
  onTestFinished(() => replica.stop())
  await until(async () => (await replica.admin.info("replication")).includes("master_link_status:up"))
  const sentinel = await startSentinel(server)
  onTestFinished(() => sentinel.stop())
  const workers = await fleet.startMany(2, { redis: { sentinels: [address(sentinel)], name: "main" } })
  await workers[0].turn(ann)
  await until(() => replica.admin.hexists("warmline:agent/s/acme/ann/chat/", "memo"))

  await cutOff(server, replica)
  fleet.edition++
  await workers[1].session(ann, "clear")
  expect(await replica.admin.hget("warmline:agent/s/acme/ann/chat/", "revision")).toBe("1")
  await server.kill()
  expect((await recovered(workers[0])).memory).toBe("memory 2 for acme/ann")
  await expectWorking(fleet, workers)
})

/** Stops a replica from getting any more writes, while it still counts as one. */
async function cutOff(master, replica) {
  await replica.admin.config("SET", "masterauth", "wrong")
  await master.admin.client("KILL", "TYPE", "replica")
}

test("on a cluster, a frozen master degrades only its own sessions, and its replica takes over safely", async () => {
  const { fleet, cluster } = await setUp("Cluster", { args: ["--cluster-node-timeout", "2000"] })
  const owner = async (key) => Math.floor((await cluster.nodes[0].admin.cluster("KEYSLOT", `app:${key}`)) / 5461.4)
  const sessionOn = async (wanted) => {
    for (let n = 0; ; n++) if (wanted(await owner(`warmline:agent/s/acme/u${n}/`))) return ["acme", `u${n}`]
  }
  // The registry's invalidations stay on a healthy node, so only the session itself can show the loss.
  const healthy = await owner("warmline:agent/i")
  const failing = (healthy + 1) % 3
  const [id, elsewhere] = [await sessionOn((at) => at === failing), await sessionOn((at) => at === healthy)]
  const master = cluster.nodes[failing]
  const replica = await cluster.addReplica(master)
  const workers = await fleet.startMany(2)
  await Promise.all([workers[0].turn(id), workers[0].turn(elsewhere)])
  await replica.admin.readonly()
  const revision = () => replica.admin.hget(`app:warmline:agent/s/${id.join("/")}/`, "revision")
  await until(async () => (await revision()) === "1")

  await cutOff(master, replica)
  fleet.edition++
  await workers[1].session(id, "clear")
  master.freeze()
  expect(await revision()).toBe("1")
  expect(await workers[0].turn(id)).toMatchObject({ degraded: true, memory: expect.stringContaining("memory 2") })
  expect(await workers[0].turn(elsewhere)).toMatchObject({ degraded: false })
  await expect(workers[0].registry("erase", ["nobody"])).rejects.toMatchObject(unavailable)
  const fresh = { memory: expect.stringContaining("memory 2"), policy: "policy 2 for acme" }
  expect(await recovered(workers[0], id)).toMatchObject(fresh)
  // While the cluster was down the client retried on any node, so a healthy one may be held back a moment longer.
  for (const worker of workers) await until(async () => (await worker.registry("erase", ["nobody"])) === 0)
  await expectWorking(fleet, workers, id)
  expect(await workers[0].registry("erase", id)).toBe(1)
  expect(await revision()).toBe(null)
})
