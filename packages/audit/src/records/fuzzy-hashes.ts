import { crc32 } from "node:zlib"
import { canonical } from "@warmline/request"

/** A difference that changes the bytes but hardly the meaning. */
export type Slight = "whitespace" | "key-order" | "timestamp" | "reordered"

const month = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
const numeric = [
  String.raw`\d{4}[-/]\d\d[-/]\d\d`,
  String.raw`\d\d?(?:[/.]\d\d?[/.]\d{4}|:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:\s?[AaPp][Mm])?| ${month},? \d{4})`,
  String.raw`1[5-9]\d{8}(?:\d{3})?\b`,
  String.raw`\d{1,4} ?(?:[smhd]|(?:sec|second|min|minute|hour|day)s?) ago`,
]
const worded = [
  String.raw`(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b`,
  String.raw`${month} \d\d?(?:st|nd|rd|th)?,? \d{4}`,
]
// Trying the numeric forms only at the start of a number keeps this quick on text that is full of digits.
const timestamps = new RegExp(String.raw`(?<!\d)(?:${numeric.join("|")})|\b(?:${worded.join("|")})`, "g")

const space = 0
const letter = 1
const punctuation = 2
const classes = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code)
  return /\s/.test(char) ? space : /\w/.test(char) ? letter : punctuation
})

function mix(hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b)
  return mixed ^ (mixed >>> 13)
}

/** One pass gives two hashes: of the text without its whitespace, and of its words in any order. */
function scan(text: string): [spaceless: number, unordered: number] {
  let spaceless = 0
  let unordered = 0
  let word = 0
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    const kind = code < 128 ? classes[code] : code === 0xa0 ? space : letter
    if (kind !== space) spaceless = Math.imul(spaceless ^ code, 0x01000193)
    if (kind === letter) word = Math.imul(word ^ code, 0x01000193)
    else {
      unordered = (unordered + mix(word) + (kind === punctuation ? mix(code) : 0)) | 0
      word = 0
    }
  }
  return [spaceless, (unordered + mix(word)) | 0]
}

/** The keys and values of `value` in sorted order, with each string passed through `read`. */
function flatten(value: unknown, read: (text: string) => string): string {
  if (typeof value === "string") return read(value)
  if (typeof value !== "object" || value === null) return String(value)
  if (Array.isArray(value)) return `[${value.map((item) => flatten(item, read)).join(",")}]`
  const entries = Object.entries(value).filter(([, item]) => item !== undefined && item !== null)
  entries.sort(([a], [b]) => (a < b ? -1 : 1))
  return `{${entries.map(([key, item]) => `${key}:${flatten(item, read)}`).join(",")}}`
}

function withSortedKeys(text: string): string {
  if (!/^\s{0,8}[[{]\s{0,8}[[{"]/.test(text)) return text
  try {
    return canonical(JSON.parse(text))
  } catch {
    return text
  }
}

function short(hash: number): string {
  return (hash >>> 2).toString(36)
}

/** In the order of the fuzzy hashes, which is also the order of preference. */
const slights: readonly Slight[] = ["whitespace", "key-order", "timestamp", "reordered"]

/** Four short hashes, each blind to one kind of slight difference. A record keeps them as `likeness`. */
export function fuzzyHashes(value: unknown): string {
  const text = flatten(value, (text) => text)
  const [spaceless, unordered] = scan(text)
  const keyless = crc32(flatten(value, withSortedKeys))
  return [spaceless, keyless, crc32(text.replace(timestamps, "\0")), unordered].map(short).join(".")
}

/** What alone sets two differing texts apart, if their fuzzy hashes show it. */
export function slightDifference(a: string | undefined, b: string | undefined): Slight | undefined {
  if (!a || !b) return undefined
  const ours = a.split(".")
  const theirs = b.split(".")
  return slights.find((_, index) => ours[index] === theirs[index])
}
