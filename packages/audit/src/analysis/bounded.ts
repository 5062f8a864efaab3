import { LRUCache } from "lru-cache"

/** A map that forgets what was used longest ago. Unlike `max`, `maxSize` allocates nothing up front. */
export function boundedMap<Value extends object>(entries: number): LRUCache<string, Value> {
  return new LRUCache({ maxSize: entries, sizeCalculation: () => 1 })
}

/** Puts `item` first in the list under `key`, which keeps `limit` items. */
export function pushRecent<Item>(lists: LRUCache<string, Item[]>, key: string, item: Item, limit: number): void {
  const list = lists.get(key)
  if (!list) lists.set(key, [item])
  else if (limit === 1) list[0] = item
  else if (list.unshift(item) > limit) list.pop()
}
