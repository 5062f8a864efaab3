/** Each is far above what a real prompt needs. Input past one is refused. */
export const limits = {
  sections: 2_000,
  sectionBytes: 1_048_576,
  nameLength: 200,
  idParts: 32,
  idLength: 4_096,
} as const
