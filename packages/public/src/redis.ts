export type { PersistentStore } from "@warmline/store"
export { redisStore } from "@warmline/store/redis"
