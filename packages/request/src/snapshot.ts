type Tree = Record<string, unknown>

/** An object's keys and values in order, which is quicker to compare against than another object. */
class Pairs {
  readonly items: unknown[]

  constructor(tree: Tree, depth: number) {
    // An array that grows by `push` keeps room for 17 items, which would treble the size of a long history's copy.
    let count = 0
    for (const _ in tree) count += 2
    this.items = new Array(count)
    let index = 0
    for (const key in tree) {
      this.items[index++] = key
      this.items[index++] = snapshot(tree[key], depth + 1)
    }
  }
}

/** Requests are trees a few levels deep. Anything deeper is a cycle or a mistake. */
export const maxDepth = 200

function plain(value: object): unknown {
  return typeof (value as Tree).toJSON === "function" ? (value as { toJSON(): unknown }).toJSON() : value
}

/** A private copy of JSON-like data, for `unchanged`. It shares strings with the original, so it is small. */
export function snapshot(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null) return value
  if (depth > maxDepth) throw new RangeError(`The request is circular or nested more than ${maxDepth} levels deep.`)
  if (Array.isArray(value)) return value.map((item) => snapshot(item, depth + 1))
  if (value instanceof Uint8Array) return Buffer.from(value)
  const data = plain(value)
  return data === value ? new Pairs(value as Tree, depth) : snapshot(data, depth + 1)
}

/** Whether `value` still holds what `copy` was taken from, key order included. */
export function unchanged(copy: unknown, value: unknown): boolean {
  if (copy === value) return true
  if (typeof value !== "object" || value === null) return false
  if (Array.isArray(value)) {
    if (!Array.isArray(copy) || copy.length !== value.length) return false
    for (let index = 0; index < copy.length; index++) if (!unchanged(copy[index], value[index])) return false
    return true
  }
  if (!(copy instanceof Pairs)) {
    return value instanceof Uint8Array ? copy instanceof Buffer && copy.equals(value) : copy === plain(value)
  }
  const { items } = copy
  let index = 0
  for (const key in value) {
    if (items[index] !== key || !unchanged(items[index + 1], (value as Tree)[key])) return false
    index += 2
  }
  return index === items.length
}

/** The keys that have a value, sorted. For the few that most objects have, `sort` costs more than all the rest. */
function filledKeys(tree: Tree): string[] {
  const keys: string[] = []
  for (const key in tree) if (tree[key] !== undefined && tree[key] !== null) keys.push(key)
  if (keys.length > 8) return keys.sort()
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string
    let index = next
    for (; index > 0 && (keys[index - 1] as string) > key; index--) keys[index] = keys[index - 1] as string
    keys[index] = key
  }
  return keys
}

/**
 * A string that is equal for equal data, whatever a database did to it: keys are sorted and empty ones dropped.
 * Text is prefixed with its length and not escaped, which makes this several times quicker than JSON.
 */
export function canonical(value: unknown): string {
  if (typeof value === "string") return `${value.length}"${value}`
  if (typeof value !== "object" || value === null) return `${value ?? null};`
  if (Array.isArray(value)) {
    let text = "["
    for (const item of value) text += canonical(item)
    return `${text}]`
  }
  if (value instanceof Uint8Array) return canonical(Buffer.from(value).toString("base64"))
  const data = plain(value)
  if (data !== value) return canonical(data)
  let text = "{"
  for (const key of filledKeys(value as Tree)) text += `${key.length}"${key}${canonical((value as Tree)[key])}`
  return `${text}}`
}

/** What `canonical` leaves out: the keys as they were ordered, null ones included. */
export function keyOrder(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return ""
  let text = ""
  if (Array.isArray(value)) for (const item of value) text += keyOrder(item)
  else
    for (const key in value) if ((value as Tree)[key] !== undefined) text += `${key},${keyOrder((value as Tree)[key])};`
  return text
}

const textDataUrl = /^data:text\/[^,]{0,100};base64,/

/** The text of an uploaded text file, which the SDK or the provider decodes for the model. */
function uploadedText(data: unknown): string {
  if (typeof data === "string") return data + Buffer.from(data, "base64").toString()
  if (data instanceof Uint8Array) return Buffer.from(data).toString()
  return typeof data === "object" && data !== null ? Object.values(data).map(uploadedText).join("") : ""
}

/** Every key and string of JSON-like data with nothing between them, so that a word split over blocks is whole again. */
export function allText(value: unknown): string {
  if (typeof value === "string") return textDataUrl.test(value) ? uploadedText(value.split(",", 2)[1]) : value
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return ""
  if (Array.isArray(value)) return value.length === 1 ? allText(value[0]) : value.map(allText).join("")
  const data = plain(value)
  if (data !== value) return allText(data)
  const tree = value as Tree
  let text = typeof tree.mediaType === "string" && tree.mediaType.startsWith("text") ? uploadedText(tree.data) : ""
  for (const key in tree) text += key + allText(tree[key])
  return text
}
