import { scratchFile } from "@warmline/test-support/scratch"
import { memoryStore } from "warmline"
import { sqliteStore } from "warmline/sqlite"

/** Each makes a place for sessions that needs no server, and gives the function that connects a worker to it. */
export const localPlaces = {
  memory() {
    const store = memoryStore()
    return () => store
  },
  SQLite() {
    const path = scratchFile()
    return () => sqliteStore(path)
  },
}
