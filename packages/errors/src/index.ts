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
  kindOf,
  messageOf,
  optionsGuard,
  PositiveDuration,
  toMillis,
} from "./validate.ts"
