import { existsSync, globSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "vitest"
import { read, root } from "./repository.ts"

const proseOf = (page) => read(page).replace(/^ *```[\s\S]*?^ *```/gm, "")

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  )

it.each(globSync(["*.md", "docs/**/*.md"], { cwd: root }))("%s links only to files and headings that exist", (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link)
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#")
    const target = path ? join(dirname(page), path) : page
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken).toEqual([])
})
