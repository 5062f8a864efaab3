export type { PersistentStore } from "@warmline/stores/persistent-store"
export { type SqliteOptions, sqliteStore } from "@warmline/stores/sqlite/store"
