export type { PersistentStore } from "@warmline/stores/persistent-store"
export { redisStore } from "@warmline/stores/redis/store"
