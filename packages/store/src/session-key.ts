export type SessionId = string | readonly string[]

const unsafe = /[^\w.@-]/g

/**
 * Spells an id with letters, digits and `_.@-%/` alone, ending each part with a slash. No two ids get the same key,
 * and an id's key starts with the keys of its prefixes and of no other id.
 */
export function sessionKey(parts: readonly string[]): string {
  let key = ""
  for (const part of parts)
    key += `${part.replace(unsafe, (char) => `%${char.charCodeAt(0).toString(16).padStart(4, "0")}`)}/`
  return key
}

export function parseSessionKey(key: string): string[] {
  const parts = key.split("/").slice(0, -1)
  return parts.map((part) => part.replace(/%(.{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))))
}
