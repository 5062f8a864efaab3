// CommonJS, and shipped as it is: `require` in a `try` is the one way to load an optional package that is synchronous,
// that bundlers follow, and that is no error when the package is absent.
try {
  exports.version = require("@anthropic-ai/sdk/version").VERSION
} catch {
  exports.version = undefined
}
