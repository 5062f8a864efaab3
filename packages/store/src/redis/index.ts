export { redisStore } from "./store.ts"
