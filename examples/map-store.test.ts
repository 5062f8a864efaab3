import { expect, test } from "vitest"
import { createStore } from "warmline/store"
import { storeContract } from "warmline/testing"
import { mapBackend } from "./map-store.ts"

const database = new Map()
for (const { name, run } of storeContract(() => createStore(mapBackend(database)))) test(name, run)

test("a backend without some methods is refused by their names", () => {
  const backend = { ...mapBackend(database), peek: undefined, keepText: undefined }
  expect(() => createStore(backend)).toThrow(/methods too: peek, keepText/)
})
