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

  async function open(name, log, options = {}) {
    expect(run(["audit", write(`${name}.jsonl`, log), "--html", `${name}.html`]).code).toBe(0)
    const file = join(folder, `${name}.html`)
    const page = await browser.newPage(options)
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

  async function plotArea(page) {
    await page.locator("#chart").scrollIntoViewIfNeeded()
    return page.locator(".u-over").boundingBox()
  }

  /** A conversation of `calls` calls, in which every `nth` loses its cache. */
  function breaking(sessionId, calls, nth) {
    return Array.from({ length: calls }, (_, call) => {
      const held = 20_000 + call * 10
      const counts = call % nth === 0 ? usage(held + 10, 0) : usage(10, held)
      return replyLine(`${sessionId}${call}`, call, counts, { sessionId })
    })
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
    const log = chat.turns(3).log.map((line) => ({ ...line, conversation: markup }))
    const { page, troubles, press, html } = await open(scheme, log, { colorScheme: scheme })
    expect(html).not.toContain(chat.lines[0].slice(0, 20))
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background)
    for (const name of ["--read", "--written", "--break"]) expect(await drawnIn(page, name), name).toBe(true)
    expect(await press(...Array(7).fill("Tab"), "ArrowRight", "ArrowRight")).toMatch(/^Call 2: [\d,]+ read/)
    expect(await press("n")).toContain(`Break: tools[0] (${markup}) was added`)
    expect(await press("End")).toMatch(/^Call 6:/)
    await page.getByRole("button", { name: `${scheme}.jsonl:4` }).focus()
    expect(await press("Enter")).toMatch(/^Call 4:/)
    expect([await page.locator("img").count(), troubles]).toEqual([0, []])
  })

  test("a click selects a bar, and a resting pointer does not override the selection", async () => {
    const { page, troubles, press } = await open("pointer", breaking("chat", 10, 4))
    const { x, y, width } = await plotArea(page)
    await page.mouse.click(x + width * 0.25, y + 150)
    expect(await press()).toMatch(/^Call 3: .*\(2027-01-04 00:00:02 UTC, claude-opus-4-8\)/)
    expect(await press("n", "+")).toMatch(/^Call 5: .*Break.*compared with pointer\.jsonl:4/)
    await page.mouse.move(x + width * 0.75, y + 150)
    expect([await press(), await page.textContent("#pointed")]).toEqual([
      expect.stringMatching(/^Call 5:/),
      expect.stringContaining("Call 8:"),
    ])
    expect(troubles).toEqual([])
  })

  test("charts one conversation at a time, the worst first, and a break opens its own", async () => {
    const { page, press } = await open("two", [...breaking("mild", 6, 5), ...breaking("bad", 6, 2)])
    await page.focus("#chart")
    expect(await press("Home")).toMatch(/^Call 7:/)
    await page.getByRole("button", { name: "two.jsonl:6" }).click()
    expect([await press(), await page.locator("option:checked").textContent()]).toEqual([
      expect.stringMatching(/^Call 6:.*Break/),
      "mild (6 calls)",
    ])
    await page.selectOption("#conversation", { label: "bad (6 calls)" })
    await page.focus("#chart")
    expect(await press("End")).toMatch(/^Call 12:/)
  })

  test("nothing is off screen at 390 px", async () => {
    const log = breaking("4d5611e5-241a-462a-8d15-5122611a9569".repeat(3), 30, 4)
    const { page } = await open("a-very-long-name".repeat(6), log, { viewport: { width: 390, height: 844 } })
    await page.getByRole("button", { name: "Next break" }).click()
    const outside = await page.$$eval("main *", (elements) =>
      elements.filter((element) => element.getBoundingClientRect().right > 390).map((element) => element.tagName),
    )
    expect([outside, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([[], 390])
    const advice = await page.locator("#advice li").first().boundingBox()
    expect(advice.y + advice.height).toBeLessThan(844)
  })

  test("a thousand breaks get dots that stand apart, and their table says how much of it is shown", async () => {
    const { page, troubles } = await open("many", breaking("chat", 3001, 3))
    const [, dots] = /Dots mark (\d+) of the 1,000 breaks/.exec(await page.textContent("#grain"))
    expect(Number(dots)).toBeLessThan((await plotArea(page)).width / 30)
    const table = page.locator('[aria-label="Breaks, worst first"]')
    for (const shown of ["20", "520"]) {
      expect(await table.locator("p").textContent()).toContain(`Showing ${shown} of 1,000 rows`)
      await table.locator("[data-more]").click()
    }
    expect([await table.locator("tbody tr").count(), await table.locator("[data-more]").count(), troubles]).toEqual([
      1000,
      0,
      [],
    ])
  })

  test("draws 100,000 calls, and zooms in to a single one", async () => {
    const log = Array.from({ length: 100_000 }, (_, call) => {
      const held = 10_000 + call
      const counts = call === 0 || call % 1000 === 550 ? usage(held + 1, 0) : usage(1, held)
      return replyLine(`m${call}`, call, counts)
    })
    const { page, troubles, press } = await open("large", log)
    expect(await page.textContent("#grain")).toMatch(/mean of \d+ calls/)
    expect(await drawnIn(page, "--read")).toBe(true)
    const { x, y } = await plotArea(page)
    const grain = await page.textContent("#grain")
    await page.mouse.move(x + 300, y + 100)
    await page.mouse.down()
    await page.mouse.move(x + 500, y + 100, { steps: 4 })
    await page.mouse.up()
    expect(await page.textContent("#grain")).not.toBe(grain)
    expect(await page.textContent("#readout")).toBe("")
    await page.focus("#chart")
    expect(await press("p", ...Array(6).fill("+"))).toMatch(/^Call 99,551: 0 read.*Break/)
    expect([await page.textContent("#grain"), troubles]).toEqual(["", []])
  })
})
