import type { Ttl } from "@warmline/models"

/** A marker at a lookback position. */
export interface Placed {
  readonly position: number
  ttl: Ttl | undefined
}

/**
 * Settles the markers of one request by setting each one's `ttl`, to undefined if it is not to be sent.
 *
 * The app's `own` markers, in order, come first: only the earliest are dropped if there are too many, and a short
 * lifetime is lengthened only if a long one follows it. The `wanted` ones, best first, fill the slots that are left
 * and give way on lifetime.
 */
export function planMarkers(own: readonly Placed[], wanted: readonly Placed[], slots: number): void {
  const kept = own.filter(({ ttl }) => ttl)
  for (const marker of kept.splice(0, kept.length - slots)) marker.ttl = undefined
  const taken = new Set(kept.map(({ position }) => position))
  let free = slots - kept.length
  for (const marker of wanted) {
    if (free === 0 || taken.has(marker.position)) marker.ttl = undefined
    else free--
    taken.add(marker.position)
  }

  const lengthenBefore = (markers: readonly Placed[], long: readonly Placed[]): void => {
    const last = Math.max(...long.filter(({ ttl }) => ttl === "1h").map(({ position }) => position))
    for (const marker of markers) if (marker.ttl && marker.position <= last) marker.ttl = "1h"
  }
  lengthenBefore(kept, kept)
  const firstShort = kept.find(({ ttl }) => ttl === "5m")?.position ?? Infinity
  for (const marker of wanted) if (marker.ttl && marker.position > firstShort) marker.ttl = "5m"
  lengthenBefore(wanted, [...kept, ...wanted])
}
