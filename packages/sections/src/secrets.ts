import { rules } from "@secretlint/secretlint-rule-preset-recommend"
import { LRUCache } from "lru-cache"

const secretNames = new RegExp(
  `^(?:${[
    String.raw`\.env.*|.*\.env|\.dev\.vars`,
    String.raw`\.?secrets|\.ssh|\.aws|\.gnupg|\.kube`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.pub$).*`,
    String.raw`.*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|tfstate\.backup)`,
    String.raw`[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token`,
    String.raw`\.?(?:secrets?|credentials)\.(?:json|ya?ml|toml|ini|txt)`,
  ].join("|")})$`,
  "is",
)

/** Whether a file, or a folder on the way to it, has a name that secrets go by. Resolve links first. */
export function isSecretPath(path: string): boolean {
  return path.split(/[\\/]/).some((name) => secretNames.test(name))
}

/** What secretlint's rules leave out. The group of each is the secret. */
const patterns = [
  // A key that is encrypted, cut short, or indented as in a diff.
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[^A-Za-z0-9]{1,80}(?:[A-Za-z0-9][A-Za-z0-9+/=]{15,}(?![A-Za-z0-9+/=])|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{1,100})){1,500}(?:[\s\S]{0,100}?-----END [A-Z0-9 ]{1,40}-----)?)/dg,
  /(?<![\w-])(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,})/dg,
  /(?<![\w-])(AIza[\w-]{35}|sk-ant-[a-z]+\d\d-[\w-]{20,})/dg,
  /:\/\/[^\s:/@]{0,100}:(?![$<{%*])([^\s/@]{4,200})@/dg,
  /\b(?:Bearer|Basic) (?=[\w.~+/-]{0,200}\d)([\w.~+/-]{20,}=*)/dg,
  /(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key)["']?[ \t]{0,20}[:=][ \t]{0,20}["']?(?=[\w+/-]{0,200}\d)([\w+/-]{16,}=*)(?![\w+/(-])/dgi,
]

type Range = readonly [start: number, end: number]
type Rule = (typeof rules)[number]

/**
 * Runs the scanners without secretlint's engine, which is asynchronous, keeps a performance mark for every call, and
 * would obey a `secretlint-disable` comment in the text.
 */
function scan(content: string): Range[] {
  const found: Range[] = []
  const context = {
    createTranslator: () => (id: string, data?: object) => ({ id, value: Object.values(data ?? {})[0] }),
    report({ message: { id, value }, range }: { message: { id: string; value: unknown }; range: Range }) {
      if (id === "AWSAccountID") return
      // Some rules give a range that starts at the secret's label, and so ends before the secret does.
      const start = typeof value === "string" ? content.indexOf(value, range[0]) : -1
      found.push(start < 0 ? range : [start, start + String(value).length])
    },
  } as unknown as Parameters<Rule["create"]>[0]
  for (const rule of rules) {
    if (rule.meta.id.endsWith("filter-comments")) continue
    const { file } = rule.create(context, { enableIDScanRule: true })
    file?.({ content, filePath: "text", ext: "" } as Parameters<typeof file>[0])
  }
  for (const pattern of patterns) {
    for (const match of content.matchAll(pattern)) found.push(match.indices?.[1] as Range)
  }
  return found.sort((a, b) => a[0] - b[0])
}

/** Replaces whatever looks like a token, key or password with `[masked]`. Every line keeps its number. */
export function maskSecrets(text: string): string {
  let masked = ""
  let done = 0
  for (const [start, end] of scan(text)) {
    if (end <= done) continue
    if (start >= done) masked += `${text.slice(done, start)}[masked]`
    masked += text.slice(Math.max(start, done), end).replace(/[^\r\n]+/g, "")
    done = end
  }
  return masked + text.slice(done)
}

const recent = new LRUCache<string, string>({
  maxSize: 1_000_000,
  sizeCalculation: (masked, text) => masked.length + text.length + 100,
  memoMethod: (text) => maskSecrets(text),
})

/** The same, for text that is likely to come again on the next turn. */
export function maskRepeated(text: string): string {
  return recent.memo(text)
}
