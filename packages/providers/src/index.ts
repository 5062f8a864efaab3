export {
  cacheRulesOf,
  foldAnyStream,
  parseAnyResponse,
  providerNamed,
  providerNameOfModel,
  providerOfRequest,
} from "./providers.ts"
