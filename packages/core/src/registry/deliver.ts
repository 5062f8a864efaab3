/** Calls a user's callback so that neither a throw nor a rejection reaches the caller. */
export function deliver<T>(callback: (value: T) => unknown, value: T, onError: (error: Error) => void): void {
  try {
    const result = callback(value)
    if (result instanceof Promise) result.catch(onError)
  } catch (error) {
    onError(error as Error)
  }
}
