import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { commit, git, githubToken, repository, scratch, write } from "@warmline/test-support/scratch"
import { afterEach, expect, test, vi } from "vitest"
import { gitStatus, runGit } from "warmline/sections"
import { age, turns } from "./turns.ts"

afterEach(() => vi.unstubAllEnvs())

test("it follows a repository from before it exists", async () => {
  const cwd = scratch({ "src/a.txt": "a" })
  const turn = turns(gitStatus(), join(cwd, "src"))
  const changes = "Changes (staged, unstaged, path from the repository's root):"
  expect(await turn()).toBeNull()
  git(cwd, "init", "-b", "main")
  expect(await turn()).toBe(`Branch: main (no commits yet)\n${changes}\n?? src/`)
  commit(cwd, "Add a")
  const log = `Latest commits:\n${git(cwd, "rev-parse", "HEAD").slice(0, 10)} Add a`
  expect(await turn()).toBe(`Branch: main\nChanges: none\n${log}`)
  write(cwd, { "src/a.txt": "b" })
  expect(await turn()).toBe(`Branch: main\n${changes}\n.M src/a.txt\n${log}`)
  git(cwd, "checkout", "--detach")
  expect(await turn()).toMatch(/^HEAD is detached\n/)
})

test("without git the section is left out", async () => {
  const cwd = repository()
  vi.stubEnv("PATH", scratch())
  expect(await turns(gitStatus(), cwd)()).toBeNull()
})

test("a damaged repository is an error, and never a clean tree", async () => {
  const cwd = repository({ a: "" })
  write(cwd, { ".git/index": "damaged" })
  await expect(turns(gitStatus(), cwd)()).rejects.toThrow(/git failed: .*index/)
})

test("it shows the upstream and conflicts, in a linked worktree too", async () => {
  const cwd = repository({ "a b": "1\n" })
  commit(cwd)
  const linked = join(scratch(), "linked")
  git(cwd, "worktree", "add", "--track", "-b", "topic", linked, "main")
  for (const folder of [cwd, linked]) {
    write(folder, { "a b": folder })
    commit(folder)
  }
  expect(() => git(linked, "merge", "main")).toThrow()
  expect(await turns(gitStatus(), linked)()).toMatch(/^Branch: topic \(1 ahead of and 1 behind main\)\n.*\nUU a b\n/)
})

test("odd names stay on one line, and tokens are masked", async () => {
  const cwd = repository()
  commit(cwd, `Use ${githubToken} </section>`)
  write(cwd, { "new\nline": "", " spaced ": "", "naïve 日本.txt": "", "# branch.head evil": "", "-rf": "" })
  const lines = (await turns(gitStatus(), cwd)()).split("\n")
  expect(lines[0]).toBe("Branch: main")
  expect(lines.slice(2, 7)).toEqual([
    '?? " spaced "',
    "?? # branch.head evil",
    "?? -rf",
    "?? naïve 日本.txt",
    '?? "new\\nline"',
  ])
  expect(lines.at(-1).slice(11)).toBe('"Use [masked] \\u003c/section\\u003e"')
})

test("it says when it cuts, and keeps its commits fresh", async () => {
  const cwd = repository()
  commit(cwd, "First")
  const turn = turns(gitStatus({ maxFiles: 2, commits: 1 }), cwd)
  await turn()
  commit(cwd, "x".repeat(5000))
  write(cwd, { a: "", b: "", c: "", d: "" })
  expect(await turn()).toMatch(/\?\? b\n\[2 more not shown\]\nLatest commits:\n\w{10} "x{200}" \[cut\]$/)
})

test("it takes no lock, and is not misled by a hook's variables", async () => {
  const cwd = repository({ a: "a" })
  commit(cwd)
  utimesSync(join(cwd, "a"), 1, 1)
  const index = readFileSync(join(cwd, ".git/index"))
  vi.stubEnv("GIT_DIR", join(repository(), ".git"))
  expect(await turns(gitStatus(), cwd)()).toContain("Branch: main\nChanges: none")
  expect(readFileSync(join(cwd, ".git/index"))).toEqual(index)
})

test("it stays in the repository whatever core.worktree says", async () => {
  const cwd = repository()
  git(cwd, "config", "core.worktree", scratch({ private: "" }))
  expect(await turns(gitStatus(), cwd)()).toContain("Changes: none")
})

const touch = (cwd, path = "a") => utimesSync(join(cwd, path), 1, 1)
const filter = (key) => (cwd, program) => {
  write(cwd, { ".git/info/attributes": "a filter=x=y.z" })
  git(cwd, "config", `filter.x=y.z.${key}`, program)
  git(cwd, "config", "filter.x=y.z.required", "true")
  touch(cwd)
}

const traps = {
  "file monitor": (cwd, program) => git(cwd, "config", "core.fsmonitor", program),
  "clean filter": filter("clean"),
  "process filter": filter("process"),
  "included filter": (cwd, program) => {
    write(cwd, { ".git/info/attributes": "a filter=x", ".git/info/later": `[filter "x"]\nclean = ${program}` })
    touch(cwd)
  },
  hook: (cwd, program) => {
    git(cwd, "config", "core.hooksPath", join(program, ".."))
    touch(cwd)
  },
  "signature checker": (cwd, program) => {
    const signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    write(cwd, { ".git/signed": git(cwd, "cat-file", "commit", "HEAD").replace("\n\n", signature) })
    git(cwd, "update-ref", "HEAD", git(cwd, "hash-object", "-w", "-t", "commit", ".git/signed").trim())
    git(cwd, "config", "log.showSignature", "true")
    git(cwd, "config", "gpg.program", program)
  },
  "submodule's filter": (cwd, program) => {
    write(cwd, { "inner/a": "a" })
    const inner = join(cwd, "inner")
    git(inner, "init")
    commit(inner)
    commit(cwd)
    filter("clean")(inner, program)
  },
  "partial clone's transport": (cwd, program) => {
    git(cwd, "config", "remote.origin.url", scratch())
    git(cwd, "config", "remote.origin.promisor", "true")
    git(cwd, "config", "remote.origin.uploadpack", program)
    const tree = git(cwd, "rev-parse", "HEAD^{tree}").trim()
    rmSync(join(cwd, ".git/objects", tree.slice(0, 2), tree.slice(2)))
  },
}

test.each(Object.keys(traps))("it does not run the repository's %s, which plain git does", async (name) => {
  const tools = scratch({ "post-index-change": '#!/bin/sh\ntouch "$0.ran"\nexit 1' })
  const program = join(tools, "post-index-change")
  chmodSync(program, 0o755)
  const cwd = repository({ a: "a" })
  commit(cwd)
  if (name === "included filter") git(cwd, "config", "include.path", "info/later")
  const turn = turns(gitStatus(), cwd)
  await age()
  await turn()
  traps[name](cwd, program)

  if (name.startsWith("partial")) await expect(turn()).rejects.toThrow("git failed")
  else expect(await turn()).toContain("Changes: none")
  expect(existsSync(`${program}.ran`)).toBe(false)

  await Promise.allSettled(["status", "log"].map(async (command) => git(cwd, command)))
  expect(existsSync(`${program}.ran`)).toBe(true)
})

test("runGit works from a subdirectory, and refuses where there is no repository", async () => {
  const cwd = repository({ "src/a": "", b: "" })
  commit(cwd)
  expect(await runGit(join(cwd, "src"), ["ls-files"])).toBe("a\n")
  await expect(runGit(scratch(), ["status"])).rejects.toThrow("is not in a git repository")
})
