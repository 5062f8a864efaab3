/** Literal parameters are inferred as read-only, which keeps `role: "user"` exact. The SDK wants them writable. */
export type Writable<T> = T extends (...args: never) => unknown
  ? T
  : T extends string | number | boolean
    ? T
    : { -readonly [Key in keyof T]: Writable<T[Key]> }
