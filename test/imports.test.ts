import { existsSync } from "node:fs"
import { join, posix } from "node:path"
import { describe, expect, it } from "vitest"
import { manifest, read, root } from "./repository.ts"
import { manifests, nodesIn, ownerOf, sources, textOf } from "./sources.ts"

/** A package may import only from those before it. Apps come after them all. */
const order = [
  "errors",
  "layout",
  "models",
  "request",
  "providers",
  "ledger",
  "audit",
  "store",
  "core",
  "adapters",
  "sections",
  "testing",
  "public",
].map((name) => `packages/${name}`)
const support = "packages/test-support"

const imports = sources.flatMap((source) => source.imports)
const internal = imports.filter(({ target }) => target.startsWith("@warmline/"))
const packageOf = (target) => /^(?:@[^/]+\/)?[^/]+/.exec(target)[0]
const folderOf = (target) => packageOf(target).replace("@warmline", "packages")
const subpathOf = (target) => `.${target.slice(packageOf(target).length)}`
const isSource = (file) => file.split("/")[2] === "src"
const isPublished = (file) => isSource(file) && [...order, "apps/cli"].includes(ownerOf(file))
const isPublicName = (target) => /^warmline(?:\/|$)/.test(target)
const spelled = (found) => found.map(({ file, target }) => `${file} imports ${target}`)
const sourcesOf = (...names) =>
  sources.filter(({ file }) => names.some((name) => file.startsWith(`packages/${name}/src/`)))
const quoted = (files, isWrong) => files.flatMap(({ nodes, quote }) => nodes.filter(isWrong).map(quote))

describe("packages", () => {
  it("each have a place in the order, and their own tasks", () => {
    const packages = Object.keys(manifests).filter((folder) => folder.startsWith("packages/"))
    expect(packages.sort()).toEqual([...order, support].sort())
    const without = Object.values(manifests).filter(({ scripts }) => !scripts?.test || !scripts.typecheck)
    expect(without.map(({ name }) => name)).toEqual([])
  })

  it("import only from those before them", () => {
    const wrong = internal.filter(({ file, target }) => {
      const [from, to] = [ownerOf(file), folderOf(target)]
      if (to === support) return isPublished(file)
      if (from === to) return isSource(file)
      return !order.includes(to) || (order.includes(from) && order.indexOf(to) > order.indexOf(from))
    })
    expect(internal.length).toBeGreaterThan(0)
    expect(spelled(wrong)).toEqual([])
    expect(spelled(imports.filter(({ file, target }) => isPublished(file) && isPublicName(target)))).toEqual([])
  })

  it("declare the packages that they import", () => {
    const wrong = internal.filter(({ file, target }) => {
      const [from, to] = [ownerOf(file), folderOf(target)]
      // npm installs the root from git and cannot read `workspace:`, so the root declares none.
      if (from === ".") return to !== support
      const { dependencies, devDependencies } = manifests[from]
      return from !== to && !{ ...dependencies, ...(!isSource(file) && devDependencies) }[packageOf(target)]
    })
    expect(spelled(wrong)).toEqual([])
    expect(read("package.json")).not.toContain("workspace:")
  })

  it("use only what another lists as its exports", () => {
    const listed = (target) => {
      const path = manifests[folderOf(target)]?.exports?.[subpathOf(target)]
      const list = path && sources.find(({ file }) => file === posix.join(folderOf(target), path))
      return list?.nodes
        .filter(({ type }) => type === "ExportNamedDeclaration")
        .flatMap(({ declaration, specifiers }) => declaration?.declarations ?? declaration ?? specifiers)
        .map(({ id, exported }) => (id ?? exported).name)
    }
    const wrong = imports.filter(({ target, names }) => {
      if (isPublicName(target)) return !manifest.exports[subpathOf(target)]
      if (!target.startsWith("@warmline/")) return false
      const exported = listed(target)
      return !exported || names.some((name) => !exported.includes(name))
    })
    expect(spelled(wrong)).toEqual([])
    const published = sources.filter(({ file }) => isPublished(file))
    expect(quoted(published, ({ type }) => type === "ExportAllDeclaration")).toEqual([])
  })

  it("name no file of another, in an import, an address or a child's program", () => {
    const allowed = [
      "apps/cli/src/main.ts names package.json",
      // These two need the list of published names, which is that folder.
      "packages/test-support/src/processes.ts names packages/public/src/",
      "test/package.test.ts names packages/public/src",
    ]
    const paths = /(?:\.\.\/)+[\w./-]*|\b(?:packages|apps)\/[\w-]+\/(?:src|test)\b[\w./-]*/g
    const wrong = sources.flatMap(({ file, nodes, imports }) => {
      const named = nodes
        .flatMap((node) => textOf(node)?.match(paths) ?? [])
        .map((path) => (path.startsWith(".") ? posix.join(posix.dirname(file), path) : path))
        .filter((path) => ownerOf(path) in manifests)
      return [...new Set([...named, ...imports.flatMap(({ path }) => path ?? [])])]
        .filter((path) => ownerOf(path) !== ownerOf(file))
        .map((path) => `${file} names ${path}`)
    })
    expect(wrong.filter((line) => !allowed.includes(line) && !line.startsWith("test/imports.test.ts"))).toEqual([])
    expect(spelled(imports.filter(({ file, path }) => isSource(file) && path?.split("/")[2] === "test"))).toEqual([])
  })

  it("run no test through `warmline` if turbo caches their tests by their own sources", () => {
    const cachedAlone = Object.keys(manifests).filter((folder) => {
      const file = `${folder}/turbo.json`
      const dependsOn = existsSync(join(root, file)) && JSON.parse(read(file)).tasks.test?.dependsOn
      return dependsOn && !dependsOn.includes("//#library")
    })
    const wrong = imports.filter(
      ({ file, target }) =>
        cachedAlone.includes(ownerOf(file)) && (isPublicName(target) || folderOf(target) === support),
    )
    expect(spelled(wrong)).toEqual([])
  })
})

it("no files import each other in a circle, even for types", () => {
  const edges = new Map(sources.map(({ file, imports }) => [file, imports.flatMap(({ path }) => path ?? [])]))
  const done = new Set()
  const circles = []
  function visit(file, trail) {
    if (trail.includes(file)) return circles.push([...trail.slice(trail.indexOf(file)), file].join(" > "))
    if (done.has(file)) return
    for (const next of new Set(edges.get(file))) visit(next, [...trail, file])
    done.add(file)
  }
  // Circles between packages are ruled out by their order.
  for (const file of edges.keys()) visit(file, [])
  expect(circles).toEqual([])
})

it("published code loads only its dependencies, and Effect by module", () => {
  const wrong = imports.filter(({ file, target, eager }) => {
    if (!isPublished(file) || /^(?:\.|node:|@warmline\/)/.test(target)) return false
    const name = packageOf(target)
    return target === "effect" || !(manifest.dependencies[name] || (manifest.peerDependencies[name] && !eager))
  })
  expect(spelled(wrong)).toEqual([])
})

it("the ledger and the layout do no I/O and read no clock", () => {
  const files = sourcesOf("ledger", "layout")
  const pure = /^(?:\.|@warmline\/|(?:node:crypto|diff\/lib\/patch\/create\.js|effect\/Schema)$)/
  expect(spelled(files.flatMap(({ imports }) => imports).filter(({ target }) => !pure.test(target)))).toEqual([])
  const outside = /^(?:Date|Temporal|performance|process|console|fetch|globalThis|set(?:Timeout|Interval|Immediate))$/
  expect(quoted(files, ({ type, name }) => type === "Identifier" && outside.test(name))).toEqual([])
})

it("the audit and the core compare nothing with a provider's name", () => {
  const providerName = /^\W*(?:anthropic|openai|bedrock|gemini|ai-sdk)\b\S*$/i
  const comparedBy = (node) => {
    if (node.type === "BinaryExpression" && /^[!=]=/.test(node.operator)) return [node.left, node.right]
    if (node.type === "SwitchCase") return node.test
    const searches = /^(?:includes|indexOf|has|startsWith|endsWith|test|match)$/
    return node.type === "CallExpression" && searches.test(node.callee.property?.name) && node
  }
  const isName = (node) => providerName.test(textOf(node) ?? (node.property?.name === "name" && node.object.name))
  expect(quoted(sourcesOf("audit", "core"), (node) => nodesIn(comparedBy(node)).some(isName))).toEqual([])
})
