/** The version of the installed `@anthropic-ai/sdk`, if there is one. */
export const version: string | undefined
