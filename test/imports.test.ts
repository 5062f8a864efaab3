import { globSync } from "node:fs"
import { posix } from "node:path"
import { expect, it } from "vitest"
import { manifest, read, root } from "./repository.ts"

/** A package may import only from those before it. */
const order = ["layout", "models", "audit", "core", "stores", "providers", "sections", "testing", "public"]

function importsOf(file) {
  const statements = /^(?:import|export)( type)?\b[^"=(]*?(?:from )?"([^"]+)"|\bimport\("([^"]+)"\)/gm
  return [...read(file).matchAll(statements)]
    .filter(([text]) => !text.startsWith("export") || text.includes('from "'))
    .map(([, type, fixed, onDemand]) => ({ file, target: fixed ?? onDemand, eager: !type && !onDemand }))
}

const imports = globSync("{packages,apps}/*/src/**/*.ts", { cwd: root }).flatMap((file) =>
  importsOf(file.replaceAll("\\", "/")),
)
const published = imports.filter(({ file }) => /^(?:packages|apps\/cli)\//.test(file))
const packageOf = (target) => /^(?:@[^/]+\/)?[^/]+/.exec(target)[0]
const spelled = (found) => found.map(({ file, target }) => `${file} imports ${target}`)

it("imports run one way, between packages that declare them", () => {
  const crossing = imports.filter(({ target }) => /^(?:@warmline\/|warmline(?:\/|$))/.test(target))
  const wrong = crossing.filter(({ file, target }) => {
    const [area, name] = file.split("/")
    if (!JSON.parse(read(`${area}/${name}/package.json`)).dependencies?.[packageOf(target)]) return true
    const rank = target.startsWith("@") ? order.indexOf(target.split("/")[1]) : order.length
    return rank < 0 || (area === "packages" && rank >= order.indexOf(name))
  })
  expect(crossing.length).toBeGreaterThan(0)
  expect(spelled(wrong)).toEqual([])
})

it("no published file reaches into another package by a relative path", () => {
  const wrong = published.filter(({ file, target }) => {
    const path = posix.join(posix.dirname(file), target)
    return target.startsWith(".") && path !== "package.json" && !path.startsWith(file.replace(/\/src\/.*/, "/"))
  })
  expect(spelled(wrong)).toEqual([])
})

it("published code loads only its dependencies, and Effect by module", () => {
  const wrong = published.filter(({ target, eager }) => {
    if (/^(?:\.|node:|@warmline\/)/.test(target)) return false
    const name = packageOf(target)
    return target === "effect" || !(manifest.dependencies[name] || (manifest.peerDependencies[name] && !eager))
  })
  expect(spelled(wrong)).toEqual([])
})
