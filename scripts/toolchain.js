// Runs a command with the programs that the repository needs: node scripts/toolchain.js [--redis | --test] command...
// Each comes from PATH, or else is installed into .tools. This script itself runs on Node 20, with no dependencies.
import { spawnSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { fileURLToPath } from "node:url"

const root = fileURLToPath(new URL("..", import.meta.url))
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))
const tools = join(root, ".tools")
const { env } = process
const mode = process.argv[2].startsWith("--") ? process.argv[2] : undefined

// On Windows, npm's programs are batch files, which only a shell can start.
const run = ([program, ...args], stdio) =>
  spawnSync(program, args, { cwd: root, stdio, encoding: "utf8", shell: process.platform === "win32" })
const install = (...command) => run(command, ["ignore", 2, 2]).status === 0
const version = (program) => run([program, "--version"], "pipe").stdout?.match(/\d+\.\d+\.\d+/)?.[0]
const prepend = (folder) => Object.assign(env, { PATH: folder + delimiter + env.PATH })

function stop(message) {
  console.error(message)
  process.exit(1)
}

/** The folder that holds the program, or undefined if micromamba cannot supply it. */
function fromCondaForge(spec, program, folder = spec.replace("=", "-")) {
  const prefix = join(tools, folder)
  const there = () => existsSync(join(prefix, "bin", program))
  if (!there() && version("micromamba")) {
    console.error(`Installing ${spec} into .tools`)
    install("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", spec)
  }
  return there() ? join(prefix, "bin") : undefined
}

const oldest = manifest.engines.node.replace(">=", "")
if ((version("node") ?? "0").localeCompare(oldest, "en", { numeric: true }) < 0) {
  const help = `Node ${oldest} or later is needed. Install it with \`nvm install 24\`, or from https://nodejs.org.`
  prepend(fromCondaForge("nodejs=24", "node") ?? stop(help))
}

const pnpm = manifest.packageManager
const hasPnpm = () => `pnpm@${version("pnpm")}` === pnpm
prepend(join(tools, "node_modules", ".bin"))
if (!hasPnpm()) {
  install("npm", "install", "--prefix", tools, "--no-audit", "--no-fund", "--loglevel=error", pnpm)
  if (!hasPnpm()) stop(`${pnpm} is needed. Install it with \`npm install --global ${pnpm}\`.`)
}

if (mode && !version("redis-server")) {
  const help = "redis-server is needed. Install it with `apt install redis-server` or `brew install redis`."
  prepend(fromCondaForge("redis-server=8", "redis-server") ?? stop(help))
}

// llama.cpp is a large download, so it is installed only for CI and for its benchmark. Once there, it is always used.
if (mode && !env.WARMLINE_LLAMA_SERVER && run(["llama-server", "--version"], "pipe").status !== 0) {
  const isRequired = (mode === "--test" && env.CI) || process.argv.includes("llama")
  const isInstalled = existsSync(join(tools, "llama.cpp"))
  const folder = (isRequired || isInstalled) && fromCondaForge("llama.cpp=*=cpu*", "llama-server", "llama.cpp")
  const help = "Put it on PATH, name it in WARMLINE_LLAMA_SERVER, or install micromamba and run `npm run bench llama`."
  if (folder) env.WARMLINE_LLAMA_SERVER = join(folder, "llama-server")
  else if (isRequired) stop(`llama-server is needed. ${help}`)
  else if (mode === "--test") console.error(`The tests on a real llama-server are skipped, as it is absent. ${help}`)
}

if (mode === "--test") {
  const others = [
    ["redis-server=7", "redis-server"],
    ["valkey-server", "valkey-server"],
  ]
  // Without these some tests are skipped, which CI does not allow.
  const lacking = env.CI ? stop : console.error
  env.WARMLINE_REDIS_SERVERS ??= others
    .flatMap(([spec, program]) => {
      const folder = fromCondaForge(spec, program)
      if (!folder) lacking(`To test on ${spec}, install micromamba or list the program in WARMLINE_REDIS_SERVERS.`)
      return folder ? [join(folder, program)] : []
    })
    .join(delimiter)
  if (!version("chromium")) lacking("To run the browser test, put chromium on PATH: `apt install chromium`.")
  // Part of turbo's cache key, so that tests run again on other programs.
  env.WARMLINE_TOOLCHAIN = ["node", "redis-server", "git", "chromium"].map(version).join()
}

if (!install("pnpm", "install", "--frozen-lockfile", "--ignore-scripts", "--loglevel=error"))
  stop("pnpm install failed.")
prepend(join(root, "node_modules", ".bin"))
env.TURBO_TELEMETRY_DISABLED = "1"
const { status, error } = run(process.argv.slice(mode ? 3 : 2), "inherit")
if (error) stop(error.message)
process.exit(status ?? 1)
