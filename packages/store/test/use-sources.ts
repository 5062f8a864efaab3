import { registerHooks } from "node:module"

// For `node --import`: a child process then runs the sources, as vitest does, whether or not there is a build.
registerHooks({
  resolve(specifier, context, next) {
    const subpath = specifier.match(/^warmline(?:\/(.+))?$/)
    const source = subpath && new URL(`../../public/src/${subpath[1] ?? "index"}.ts`, import.meta.url)
    return next(source?.href ?? specifier, context)
  },
})
