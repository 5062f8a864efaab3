/** Each is far above what a real prompt needs. Input past one is refused. */
export const limits = {
  sections: 2_000,
  sectionBytes: 1_048_576,
  nameLength: 200,
  idParts: 32,
  idLength: 4_096,
  nestedComputes: 8,
  /** For an array or an object under one key of `uses`. */
  inputDepth: 32,
  inputValues: 10_000,
  inputLength: 1_048_576,
} as const
