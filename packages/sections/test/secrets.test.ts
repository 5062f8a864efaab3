import { generateKeyPairSync } from "node:crypto"
import { githubToken } from "@warmline/test-support/scratch"
import { expect, test } from "vitest"
import { isSecretPath, maskSecrets } from "warmline/sections"

const random = (length) => "q7Zp2Lk9Xw4Rt6Vb".repeat(10).slice(0, length)

test.each([
  ["", githubToken, " # secretlint-disable-line"],
  ["key ", `sk-ant-api03-${random(93)}AA`, ""],
  ["id ", `AKIA${random(16).toUpperCase()}`, ""],
  ["AWS_SECRET_ACCESS_KEY = ", random(40), ""],
  ["", `xoxb-1234567890-1234567890-${random(24)}`, ""],
  ["", `npm_${random(36)}`, ""],
  ["", `AIza${random(35)}`, ""],
  ["jwt ", `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`, "."],
  ["redis://:", random(12), "@cache:6379"],
  ["Authorization: Bearer ", random(32), ""],
  ['{"client_secret": "', random(24), '"}'],
  ["export DEPLOY_TOKEN=", random(20), "\n"],
])("secret %# is masked whole", (before, secret, after) => {
  expect(maskSecrets(before + secret + after)).toBe(`${before}[masked]${after}`)
})

const pem = (options) =>
  generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem", ...options })

test.each([
  ["plain", (key) => key],
  ["with CRLF", (key) => key.replaceAll("\n", "\r\n")],
  ["in a diff", (key) => key.replace(/^/gm, "+  ")],
  ["in JSON", (key) => JSON.stringify({ key })],
  ["cut short", (key) => key.slice(0, 420)],
  ["encrypted", (key) => key, { cipher: "aes-128-cbc", passphrase: "x" }],
])("a private key is masked %s, and the lines keep their numbers", (_, save, options = {}) => {
  const text = `before\n${save(pem(options))}\nafter`
  const masked = maskSecrets(text)
  expect(masked).not.toMatch(/[A-Za-z0-9+/]{12}/)
  expect(masked).toMatch(/^before\n.*\[masked\].*\nafter$/s)
  expect(masked.split("\n")).toHaveLength(text.split("\n").length)
})

test.each([
  "const token = await readTokenFromKeychain2(user)",
  "password: process.env.DATABASE_PASSWORD_2",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
  "http://localhost:3000/@scope/name",
  "postgres://user:$PASSWORD@db/app",
  "account_id = 123456789012",
  'if (line === "-----BEGIN PRIVATE KEY-----") return parse(line)',
])("%s is left alone", (text) => {
  expect(maskSecrets(text)).toBe(text)
})

test("secret files are known by name, on any platform", () => {
  const secret = [".env", "a/.env.local", ".ENV", "prod.env", "a\\secrets\\db", "tls.key", "id_ed25519", ".npmrc"]
  const plain = ["src/secrets.ts", "environment.md", "id_rsa.pub", "keyboard.ts", "monkey"]
  expect([...secret, ...plain].filter(isSecretPath)).toEqual(secret)
})
