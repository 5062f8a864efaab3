import type { Report } from "../analysis/findings.ts"

/** Gives each of a report's files its name, with as many of its folders as it takes to tell it from the others. */
export function shortFileNames({ sources, breaks }: Report): (file: string) => string {
  const lines = breaks.flatMap(({ source, comparedWith }) => [source, comparedWith])
  const names = new Map<string, string>()
  let unnamed = [...new Set([...sources, ...lines].flatMap((source) => source?.file ?? []))]
  for (let parts = 1; unnamed.length > 0; parts++) {
    const byEnding = Map.groupBy(unnamed, (file) =>
      file
        .split(/(?<=[\\/])/)
        .slice(-parts)
        .join(""),
    )
    unnamed = []
    for (const [ending, files] of byEnding) {
      for (const file of files) {
        if (files.length === 1) names.set(file, ending)
        else unnamed.push(file)
      }
    }
  }
  return (file) => names.get(file) ?? file
}
