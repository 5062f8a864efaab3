// These functions run in the browser. The page holds their source, so they can use nothing but each other.
// They are checked by page-script.tsconfig.json, which keeps the browser's globals out of the rest of the program.

/** @import UPlot from "uplot" */
/** @import { BreakMark, ChartData } from "./page-timeline.ts" */
/** @typedef {ChartData["conversations"][number]} Conversation */
/**
 * @typedef {object} View What the chart shows. Calls are given by their index in the conversation.
 * @property {Conversation} conversation
 * @property {Array<BreakMark | undefined>} marks
 * @property {number} from
 * @property {number} to
 * @property {number} step How many calls one bar stands for.
 * @property {number} selected -1 for none.
 */

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id))
}

/** @param {number} value @param {number} low @param {number} high */
function between(value, low, high) {
  return Math.max(low, Math.min(high, value))
}

/** @param {number | undefined} value */
function spelled(value = 0) {
  return value.toLocaleString("en-US")
}

/** The indexes of the calls with a break from `from` to `to`, the largest loss first. @param {Pick<View, "marks" | "from" | "to">} view */
function worstBreaks({ marks, from, to }) {
  const indexes = marks.slice(from, to + 1).flatMap((mark, at) => (mark ? [from + at] : []))
  return indexes.sort((a, b) => (marks[b]?.lostTokens ?? 0) - (marks[a]?.lostTokens ?? 0))
}

/** The breaks that get a dot: the largest, with enough room between them to be told apart. @param {View} view @param {number} width */
function dottedBreaks(view, width) {
  const all = worstBreaks(view)
  const gap = ((view.to - view.from + 1) / width) * (all.length * 24 > width ? 40 : 12)
  /** @type {number[]} */
  const dotted = []
  for (const index of all) if (dotted.every((other) => Math.abs(other - index) >= gap)) dotted.push(index)
  return { dotted, all }
}

/** The calls in view as stacked bars, each the mean of `step` calls. @param {View} view @param {number[]} dotted @returns {UPlot.AlignedData} */
function barColumns({ conversation: { read, written, uncached }, marks, from, to, step }, dotted) {
  const bars = Array.from({ length: Math.ceil((to - from + 1) / step) }, (_, bar) => {
    const start = from + bar * step
    const end = Math.min(start + step, to + 1)
    /** @param {(index: number) => number | undefined} tokens */
    const mean = (tokens) => {
      let sum = 0
      for (let index = start; index < end; index++) sum += tokens(index) ?? 0
      return sum / (end - start)
    }
    const hit = mean((index) => read[index])
    const lost = mean((index) => (marks[index]?.expected ? 0 : marks[index]?.lostTokens))
    const cached = hit + mean((index) => written[index])
    const top = cached + mean((index) => uncached[index])
    const mark = marks[dotted.find((index) => index >= start && index < end) ?? -1]
    const dots = [true, false].map((expected) => (mark?.expected === expected ? top : null))
    return { x: start + (step - 1) / 2, heights: [top, cached, hit + lost, hit, ...dots] }
  })
  return [bars.map(({ x }) => x), ...[0, 1, 2, 3, 4, 5].map((series) => bars.map(({ heights }) => heights[series]))]
}

/** @param {View} view @param {number} index @param {readonly string[]} models */
function describeCall({ conversation: { call, time, model, read, written, uncached } }, index, models) {
  const when = new Date(time[index] ?? Number.NaN).toJSON()?.slice(0, 19).replace("T", " ")
  const about = [when && `${when} UTC`, models[model[index] ?? 0]].filter(Boolean).join(", ")
  const counts = `${spelled(read[index])} read, ${spelled(written[index])} written, ${spelled(uncached[index])} uncached`
  return `Call ${spelled(call[index])}: ${counts} (${about}).`
}

/**
 * @param {View} view
 * @param {{ point(index: number | undefined): void, select(index: number): void, zoomTo(centre: number, span: number): void }} on
 */
function createPlot(view, on) {
  const { uPlot } = /** @type {{ uPlot: typeof UPlot }} */ (/** @type {unknown} */ (globalThis))
  const box = element("chart")
  const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 })
  /** @param {string} name */
  const colour = (name) => () => getComputedStyle(box).getPropertyValue(`--${name}`)
  const axis = { stroke: colour("quiet"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } }
  const bars = ["uncached", "written", "break", "read"].map((name) => ({
    fill: colour(name),
    width: 0,
    paths: uPlot.paths.bars?.({ size: [0.85, 48] }),
    points: { show: false },
  }))
  const dots = ["expected", "break"].map((name) => ({
    paths: () => null,
    points: { show: true, size: 10, width: 2, stroke: colour(name), fill: colour(name === "break" ? name : "page") },
  }))
  /** The call that a bar stands for: its largest break, if it has one. @param {number} bar */
  const callOf = (bar) => {
    const from = view.from + bar * view.step
    return worstBreaks({ marks: view.marks, from, to: Math.min(from + view.step - 1, view.to) })[0] ?? from
  }
  /** @param {UPlot} plot */
  const shadeSelected = ({ ctx, bbox, valToPos }) => {
    if (view.selected < view.from || view.selected > view.to) return
    const left = valToPos(view.selected - 0.5, "x", true)
    ctx.save()
    ctx.fillStyle = colour("selection")()
    ctx.fillRect(left, bbox.top, Math.max(3, valToPos(view.selected + 0.5, "x", true) - left), bbox.height)
    ctx.restore()
  }
  /** @param {UPlot} plot */
  const zoomToDrag = ({ select: { left, width }, posToVal, setSelect }) => {
    if (width > 0) on.zoomTo(posToVal(left + width / 2, "x"), posToVal(left + width, "x") - posToVal(left, "x"))
    setSelect({ left: 0, top: 0, width: 0, height: 0 }, false)
  }
  /** @type {UPlot.Options} */
  const options = {
    width: box.clientWidth,
    height: 280,
    legend: { show: false },
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: true, setScale: false, dist: 5 },
      bind: { dblclick: () => null },
    },
    scales: {
      x: { time: false, range: () => [view.from - 0.5, view.to + 0.5] },
      y: { range: (_, __, most) => [0, most * 1.08 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 70,
        grid: { show: false },
        values: (_, ticks) => ticks.map((tick) => view.conversation.call[tick]?.toLocaleString("en-US") ?? ""),
      },
      { ...axis, values: (_, ticks) => ticks.map((tick) => compact.format(tick)) },
    ],
    series: [{}, ...bars, ...dots],
    hooks: {
      draw: [shadeSelected],
      setCursor: [({ cursor: { idx } }) => on.point(typeof idx === "number" ? callOf(idx) : undefined)],
      setSelect: [zoomToDrag],
    },
  }
  const plot = new uPlot(options, barColumns(view, []), box)
  // uPlot swallows the click that ends a drag.
  plot.over.addEventListener("click", ({ clientX }) => {
    on.select(callOf(plot.posToIdx(clientX - plot.over.getBoundingClientRect().left)))
  })
  return plot
}

/** Draws one conversation at a time, and moves through its calls. @param {ChartData} data */
function createChart({ conversations, models, marks }) {
  const box = element("chart")
  const marksByCall = new Map(marks.map((mark) => [mark.call, mark]))
  /** @type {View} */
  const view = {
    conversation: /** @type {Conversation} */ (conversations[0]),
    marks: [],
    from: 0,
    to: 0,
    step: 1,
    selected: -1,
  }
  const last = () => view.conversation.call.length - 1
  /** The pointer has a line of its own, so that it never hides the selected call. @param {number | undefined} index */
  const point = (index) => {
    element("pointed").textContent =
      index === undefined ? "" : `Under the pointer: ${describeCall(view, index, models)}`
  }
  const plot = createPlot(view, { point, select, zoomTo })

  /** @param {number} centre @param {number} width */
  function zoomTo(centre, width) {
    const span = Math.round(between(width, Math.min(10, last()), last()))
    view.from = between(Math.round(centre - span / 2), 0, last() - span)
    view.to = view.from + span
    view.step = Math.ceil((span + 1) / Math.max(20, box.clientWidth / 6))
    const { dotted, all } = dottedBreaks(view, box.clientWidth)
    const means = view.step > 1 ? `Each bar is the mean of ${view.step} calls. ` : ""
    const dots =
      dotted.length < all.length
        ? `Dots mark ${dotted.length} of the ${spelled(all.length)} breaks in view, the largest first.`
        : ""
    element("grain").textContent = means + dots
    plot.setData(barColumns(view, dotted))
  }

  /** @param {number | undefined} index */
  function select(index) {
    if (index === undefined) return
    const { from, to } = view
    view.selected = between(index, 0, last())
    zoomTo(view.selected < from || view.selected > to ? view.selected : (from + to) / 2, to - from)
    const mark = view.marks[view.selected]
    const note = mark ? ` ${mark.expected ? "Expected" : "Break"}: ${mark.text}` : ""
    element("readout").textContent = describeCall(view, view.selected, models) + note
  }

  /** @param {Conversation} conversation */
  function show(conversation) {
    Object.assign(view, { conversation, marks: conversation.call.map((call) => marksByCall.get(call)), selected: -1 })
    element("readout").textContent = ""
    zoomTo(0, last())
  }

  const breaks = () => view.marks.flatMap((mark, index) => (mark ? [index] : []))
  /** @param {number} factor */
  const zoom = (factor) =>
    zoomTo(view.selected === -1 ? (view.from + view.to) / 2 : view.selected, (view.to - view.from) * factor)
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => select(view.selected - 1),
    ArrowRight: () => select(view.selected + 1),
    Home: () => select(0),
    End: () => select(last()),
    n: () => select(breaks().find((index) => index > view.selected) ?? breaks()[0]),
    p: () => select(breaks().findLast((index) => index < view.selected) ?? breaks().at(-1)),
    "+": () => zoom(0.25),
    "=": () => zoom(0.25),
    "-": () => zoom(4),
    0: () => zoomTo(0, last()),
  }
  addEventListener("resize", () => {
    plot.setSize({ width: box.clientWidth, height: plot.height })
    zoomTo((view.from + view.to) / 2, view.to - view.from)
  })
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(true, true))
  /** @param {number} call */
  const goTo = (call) => {
    select(view.conversation.call.indexOf(call))
    if (view.step > 1) zoomTo(view.selected, 40)
  }
  return { keys, show, goTo }
}

/** Connects the menu of conversations, the keys and the buttons to the chart. @param {ChartData} data */
function startChart(data) {
  const { conversations } = data
  const chart = createChart(data)
  const menu = /** @type {HTMLSelectElement} */ (element("conversation"))
  /** @param {Conversation} conversation @param {number} index */
  const optionOf = ({ name, call }, index) => new Option(`${name} (${spelled(call.length)} calls)`, String(index))
  const mostListed = 1000
  menu.append(...conversations.slice(0, mostListed).map(optionOf))
  if (conversations.length > mostListed) {
    const more = `and ${spelled(conversations.length - mostListed)} more, which open from their breaks`
    menu.append(Object.assign(new Option(more), { disabled: true }))
  }
  /** @param {number} index */
  const choose = (index) => {
    const conversation = /** @type {Conversation} */ (conversations[index])
    if (!menu.querySelector(`[value="${index}"]`)) menu.append(optionOf(conversation, index))
    menu.value = String(index)
    chart.show(conversation)
  }
  choose(0)
  menu.addEventListener("change", () => choose(Number(menu.value)))
  element("chart").addEventListener("keydown", (event) => {
    const action = chart.keys[event.key] ?? chart.keys[event.key.toLowerCase()]
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    action()
  })
  document.addEventListener("click", ({ target }) => {
    const { key, call } = /** @type {HTMLElement} */ (target).dataset
    if (key) chart.keys[key]?.()
    if (!call) return
    choose(conversations.findIndex((conversation) => conversation.call.includes(Number(call))))
    chart.goTo(Number(call))
    element("chart").focus()
    element("chart").scrollIntoView({ block: "center" })
  })
}

/** Moves a table's next rows out of their template. @param {HTMLElement} section */
function showMoreRows(section) {
  const [body, next, shown] = [
    section.querySelector("tbody"),
    section.querySelector("template"),
    section.querySelector(".shown"),
  ]
  if (!body || !next || !shown) return
  body.append(next.content)
  next.remove()
  shown.textContent = spelled(body.rows.length)
  if (!section.querySelector("template")) section.querySelector("[data-more]")?.remove()
}

function startPage() {
  for (const section of document.querySelectorAll("section"))
    section.querySelector("[data-more]")?.addEventListener("click", () => showMoreRows(section))
  /** @type {ChartData} */
  const data = JSON.parse(element("data").textContent)
  if (data.conversations.length > 0) startChart(data)
}

export function pageScript() {
  const helpers = [element, between, spelled, worstBreaks, dottedBreaks, barColumns, describeCall]
  return `{${[...helpers, createPlot, createChart, startChart, showMoreRows].join("\n")}\n;(${startPage})()}`
}
