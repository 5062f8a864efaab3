import { once } from "node:events"
import { connect, createServer } from "node:net"
import { expect, onTestFinished, test } from "vitest"
import { address, ann, recovered, setUp } from "./fleet.ts"

/** Two workers. One reaches Redis through a link that can keep a command back, as a bad network does. */
async function withSlowLink() {
  const { fleet, server, dump } = await setUp("Redis")
  let [wanted, held] = []
  const link = createServer((near) => {
    const far = connect(address(server)).on("error", () => {})
    far.pipe(near.on("error", () => {}))
    near.on("close", () => far.destroy())
    near.on("data", (chunk) => {
      if (wanted?.step.test(chunk)) {
        held = []
        wanted.reached(() => {
          far.write(Buffer.concat(held))
          const command = held[0]
          held = undefined
          return command
        })
        wanted = undefined
      }
      if (held) held.push(chunk)
      else far.write(chunk)
    })
  })
  await once(link.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void link.close())
  const [slow, other] = await Promise.all([fleet.start({ redis: address(link.address()) }), fleet.start()])
  await slow.turn(["warm", "up"])
  /** Resolves, once that step is held, to a function that lets it through and returns its bytes. */
  const hold = (step) =>
    new Promise((reached) => {
      wanted = { step: new RegExp(`${step}\\d`), reached }
    })
  return { fleet, server, dump, slow, other, hold }
}

test("a late commit does not undo a newer one", async () => {
  const { fleet, slow, other, hold } = await withSlowLink()
  const holding = hold("commit")
  expect(await slow.turn(ann)).toMatchObject({ degraded: true, memory: "memory 1 for acme/ann" })
  fleet.edition++
  await other.turn(ann)
  ;(await holding)()
  fleet.edition++
  expect((await recovered(slow)).memory).toBe("memory 2 for acme/ann")
})

const hello = { model: "claude-sonnet-4-5", max_tokens: 1, messages: [{ role: "user", content: "Hi" }] }

test.each([
  ["commit", (slow) => slow.turn(ann)],
  ["save", (slow) => slow.prepare(ann, hello)],
])("a late %s does not bring erased text back", async (step, write) => {
  const { dump, slow, other, hold } = await withSlowLink()
  const holding = hold(step)
  await write(slow)
  expect(await other.registry("erase", ["acme", "ann"])).toBe(1)
  ;(await holding)()
  await recovered(slow, ["warm", "up"])
  expect(await dump()).not.toContain("acme/ann")
})

test("an end that was reported as failed does not delete the session later", async () => {
  const { fleet, slow, other, hold } = await withSlowLink()
  await slow.turn(ann)
  const holding = hold("remove")
  await expect(slow.session(ann, "end")).rejects.toMatchObject({ reason: "unavailable" })
  fleet.edition++
  await other.session(ann, "clear")
  await other.turn(ann)
  ;(await holding)()
  fleet.edition++
  expect((await recovered(slow)).memory).toBe("memory 2 for acme/ann")
})

test("a batch of records that is sent twice counts once", async () => {
  const { server, slow, other, hold } = await withSlowLink()
  await slow.registry("flush")
  const holding = hold("record")
  await slow.turn(ann)
  const command = (await holding)()
  await slow.registry("flush")
  const again = connect(address(server))
  await once(again.end(command), "data")
  again.destroy()
  expect((await other.session(ann, "audit")).calls).toBe(1)
})
