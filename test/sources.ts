import { globSync } from "node:fs"
import { posix } from "node:path"
import { parseAst } from "rolldown/parseAst"
import { read, root } from "./repository.ts"

const find = (...patterns) =>
  globSync(patterns, { cwd: root, exclude: ["**/node_modules"] }).map((path) => path.replaceAll("\\", "/"))

/** The package or app that holds a path, such as `packages/core`. It is "." for what belongs to the root. */
export const ownerOf = (path) => /^(?:packages|apps)\/[^/]+/.exec(path)?.[0] ?? "."

/** Each package's and app's manifest, by its folder. */
export const manifests = Object.fromEntries(
  find("{packages,apps}/*/package.json").map((path) => [ownerOf(path), JSON.parse(read(path))]),
)

/** A syntax node and all those inside it. */
export function nodesIn(value, found = []) {
  if (typeof value !== "object" || value === null) return found
  if (value.type) found.push(value)
  for (const child of Object.values(value)) nodesIn(child, found)
  return found
}

/** The text of a string, a regular expression or a piece of a template. */
export function textOf(node) {
  if (node.type === "TemplateElement") return node.value.raw
  return node.type === "Literal" && typeof node.value === "string" ? node.value : node.regex?.pattern
}

function importOf(file, node) {
  const target = node.source.value
  return {
    file,
    target,
    /** The file that a relative import names. */
    path: target.startsWith(".") ? posix.join(posix.dirname(file), target) : undefined,
    names: (node.specifiers ?? []).flatMap((one) => (node.exportKind ? one.local : one.imported)?.name ?? []),
    /** It is loaded along with the file: neither on demand, nor for its types alone. */
    eager: node.type.endsWith("Declaration") && (node.importKind ?? node.exportKind) !== "type",
  }
}

/** Every source file, test and example, parsed. */
export const sources = find("{packages,apps}/*/{src,test}/**/*.ts", "{test,examples}/**/*.ts").map((file) => {
  const text = read(file)
  const nodes = nodesIn(parseAst(text, { lang: "ts" }, file))
  const imports = nodes.filter(({ source }) => typeof source?.value === "string").map((node) => importOf(file, node))
  return { file, nodes, imports, quote: ({ start, end }) => `${file}: ${text.slice(start, end)}` }
})
