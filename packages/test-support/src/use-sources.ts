import { registerHooks } from "node:module"
import { sourceOf } from "./processes.ts"

// For `node --import`: a child process then runs the sources, as vitest does, whether or not there is a build.
registerHooks({
  resolve: (specifier, context, next) =>
    next(/^warmline(?:\/|$)/.test(specifier) ? sourceOf(specifier) : specifier, context),
})
