import { existsSync, readFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { pathToFileURL } from "node:url"
import { Conversation } from "@warmline/test-support/conversations"
import { replyLine, usage } from "@warmline/test-support/logs"
import { type Browser, chromium } from "playwright-core"
import { afterAll, beforeAll, describe, expect, test } from "vitest"
import { workbench } from "./audit-command.ts"

const { folder, write, run } = workbench()
const executablePath = process.env.PATH.split(delimiter)
  .map((directory) => join(directory, "chromium"))
  .find(existsSync)

describe.skipIf(!executablePath)("the page (skipped unless chromium is on PATH)", () => {
  let browser: Browser
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
  })
  afterAll(() => browser.close())

  async function open(name, log, colorScheme = "light") {
    expect(run(["audit", write(`${name}.jsonl`, log), "--html", `${name}.html`]).code).toBe(0)
    const file = join(folder, `${name}.html`)
    const page = await browser.newPage({ colorScheme })
    const troubles = []
    page.on("pageerror", (error) => troubles.push(error.message))
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()))
    page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()))
    await page.goto(pathToFileURL(file).href)
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key)
      return page.textContent("#readout")
    }
    return { page, troubles, press, html: readFileSync(file, "utf8") }
  }

  /** Whether the chart has drawn anything in this colour of the page's. */
  function drawnIn(page, name) {
    return page.evaluate((name) => {
      const canvas = document.querySelector("canvas")
      const colour = getComputedStyle(canvas).getPropertyValue(name)
      const pixels = new DataView(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)
      const wanted = Number.parseInt(`${colour.slice(1)}ff`, 16)
      for (let at = 0; at < pixels.byteLength; at += 4) if (pixels.getUint32(at) === wanted) return true
      return false
    }, name)
  }

  test.each([
    ["light", "rgb(255, 255, 255)"],
    ["dark", "rgb(18, 22, 28)"],
  ])("works by keyboard in %s, keeps log text as text, and holds no prompt text", async (scheme, background) => {
    const markup = '</script><img src="x">'
    const chat = new Conversation(1).turns(3)
    chat.tools[0].name = markup
    const { page, troubles, press, html } = await open(scheme, chat.turns(3).log, scheme)
    expect(html).not.toContain(chat.lines[0].slice(0, 20))
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background)
    for (const name of ["--read", "--written", "--break"]) expect(await drawnIn(page, name), name).toBe(true)
    expect(await press(...Array(6).fill("Tab"), "ArrowRight", "ArrowRight")).toMatch(/^Call 2: [\d,]+ read/)
    expect(await press("n")).toContain(`Break: tools[0] (${markup}) was added`)
    expect(await press("End")).toMatch(/^Call 6:/)
    await page.getByRole("button", { name: `${scheme}.jsonl:4` }).focus()
    expect(await press("Enter")).toMatch(/^Call 4:/)
    expect([await page.locator("img").count(), troubles]).toEqual([0, []])
  })

  test("draws 100,000 calls, and zooms in to a single one", async () => {
    const log = Array.from({ length: 100_000 }, (_, call) => {
      const held = 10_000 + (call % 100) * 500
      const counts = call % 100 === 0 || call % 1000 === 550 ? usage(held + 500, 0) : usage(500, held)
      return replyLine(`m${call}`, call, counts, { sessionId: `s${Math.floor(call / 100)}` })
    })
    const { page, troubles, press } = await open("large", log)
    expect(await page.textContent("#grain")).toMatch(/mean of \d+ calls/)
    expect(await drawnIn(page, "--read")).toBe(true)
    const { x, y } = await page.locator("#chart").boundingBox()
    const grain = await page.textContent("#grain")
    await page.mouse.move(x + 300, y + 100)
    await page.mouse.down()
    await page.mouse.move(x + 500, y + 100, { steps: 4 })
    await page.mouse.up()
    expect(await page.textContent("#grain")).not.toBe(grain)
    await page.mouse.move(0, 0)
    await page.focus("#chart")
    expect(await press("p", ...Array(5).fill("+"))).toMatch(/^Call 99,551: 0 read.*Break/)
    expect([await page.textContent("#grain"), troubles]).toEqual(["", []])
  })
})
