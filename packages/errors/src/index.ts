export {
  ClosedError,
  ComputeError,
  InvalidInputError,
  InvalidSectionError,
  SessionExistsError,
  StoreError,
  UnknownSectionError,
  type WarmlineError,
} from "./errors.ts"
export {
  AnyFunction,
  attempt,
  checker,
  type DurationInput,
  optionsGuard,
  PositiveDuration,
  toMillis,
} from "./validate.ts"
export { kindOf, messageOf } from "./wording.ts"
