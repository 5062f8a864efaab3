export type { PersistentStore } from "@warmline/store"
export { type SqliteOptions, sqliteStore } from "@warmline/store/sqlite"
