export { cacheRulesOf, foldAnyStream, parseAnyResponse, providerNamed, providerOfRequest } from "./providers.ts"
