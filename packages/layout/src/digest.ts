import { hash } from "node:crypto"

/** The first 132 bits of the text's SHA-256, in base64url. Stored records depend on this exact form. */
export function digest(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22)
}
