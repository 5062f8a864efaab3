import assert from "node:assert/strict"
import { test } from "node:test"
import { Effect } from "effect"
import { setUp } from "./support.ts"

test("an app's own Effect 3 runs beside warmline's Effect 4", async () => {
  const { registry, session } = setUp()
  // `catchAll` is gone from Effect 4.
  const own = Effect.catchAll(Effect.fail("down"), (why) => Effect.succeed(`The depot is ${why}.`))
  registry.register({ name: "depot", compute: () => Effect.runPromise(own) })
  const resolved = await Effect.runPromise(Effect.promise(() => session.resolve({})))
  assert.match(JSON.stringify(resolved.sections), /The depot is down/)
})
