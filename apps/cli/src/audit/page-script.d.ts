/** The source of the script that the page runs. */
export function pageScript(): string
