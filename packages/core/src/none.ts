/** One empty list for all that have nothing in it. */
export const none: readonly never[] = Object.freeze([])
