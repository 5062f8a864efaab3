/** Runs in the browser. The page holds this function's source, so it can use nothing from outside itself. */
export function drawTimeline() {
  const { uPlot } = globalThis
  const { call, read, written, uncached, marks } = JSON.parse(document.getElementById("data").textContent)
  const box = document.getElementById("chart")
  const last = call.length - 1
  const indexOf = new Map(call.map((number, index) => [number, index]))
  const breaks = new Map(marks.map(([number, expected, text]) => [indexOf.get(number), { expected, text }]))
  const breakIndexes = [...breaks.keys()]
  const colour = (name) => () => getComputedStyle(box).getPropertyValue(`--${name}`)
  const format = (value) => value.toLocaleString("en-US")
  const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 })
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value))
  const size = () => ({ width: box.clientWidth, height: 280 })
  let from = 0
  let to = last
  let step = 1
  let selected = -1

  /** The calls in view as stacked bars. Where there are more calls than room, a bar is the mean of several. */
  function bars() {
    step = Math.ceil((to - from + 1) / Math.max(20, box.clientWidth / 4))
    const columns = [[], [], [], [], [], []]
    for (let start = from; start <= to; start += step) {
      const end = Math.min(start + step, to + 1)
      const mean = (values) => values.slice(start, end).reduce((sum, value) => sum + value, 0) / (end - start)
      const cached = mean(read) + mean(written)
      const top = cached + mean(uncached)
      const kinds = new Set()
      for (let index = start; index < end; index++) kinds.add(breaks.get(index)?.expected)
      const mark = (expected) => (kinds.has(expected) ? top : null)
      for (const [at, value] of [start + (step - 1) / 2, top, cached, mean(read), mark(true), mark(false)].entries()) {
        columns[at].push(value)
      }
    }
    document.getElementById("grain").textContent = step > 1 ? `Each bar is the mean of ${step} calls.` : ""
    return columns
  }

  function describe(index) {
    const counts = `${format(read[index])} read, ${format(written[index])} written, ${format(uncached[index])} uncached.`
    const found = breaks.get(index)
    const note = found ? ` ${found.expected ? "Expected" : "Break"}: ${found.text}` : ""
    document.getElementById("readout").textContent = `Call ${format(call[index])}: ${counts}${note}`
  }

  function outline({ ctx, bbox, valToPos }) {
    if (selected < from || selected > to) return
    const [left, right] = [selected - 0.5, selected + 0.5].map((edge) => valToPos(edge, "x", true))
    ctx.save()
    ctx.fillStyle = colour("selection")()
    ctx.fillRect(left, bbox.top, Math.max(3, right - left), bbox.height)
    ctx.restore()
  }

  /** The call under the pointer, or a break in the same bar. */
  function pointed({ cursor }) {
    const start = from + cursor.idx * step
    return breakIndexes.find((index) => index >= start && index < start + step) ?? start
  }

  const axis = { stroke: colour("quiet"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } }
  const bar = (name) => ({
    fill: colour(name),
    width: 0,
    paths: uPlot.paths.bars({ size: [0.85, 48] }),
    points: { show: false },
  })
  const dots = (name) => ({
    paths: () => null,
    points: { show: true, size: 10, width: 2, stroke: colour(name), fill: colour(name === "break" ? name : "page") },
  })
  const chart = new uPlot(
    {
      ...size(),
      legend: { show: false },
      cursor: {
        y: false,
        points: { show: false },
        drag: { x: true, setScale: false },
        bind: { dblclick: () => () => keys[0]() },
      },
      scales: {
        x: { time: false, range: () => [from - 0.5, to + 0.5] },
        y: { range: (_, __, most) => [0, most * 1.08 || 1] },
      },
      axes: [
        {
          ...axis,
          size: 30,
          space: 70,
          grid: { show: false },
          values: (_, ticks) => ticks.map((tick) => call[tick]?.toLocaleString("en-US") ?? ""),
        },
        { ...axis, values: (_, ticks) => ticks.map((tick) => compact.format(tick)) },
      ],
      series: [{}, bar("uncached"), bar("written"), bar("read"), dots("expected"), dots("break")],
      hooks: {
        draw: [outline],
        setCursor: [(plot) => plot.cursor.idx !== null && describe(pointed(plot))],
        setSelect: [
          ({ select, posToVal, setSelect }) => {
            const [start, end] = [select.left, select.left + select.width].map((left) => posToVal(left, "x"))
            if (select.width > 4) view((start + end) / 2, end - start)
            setSelect({ width: 0, height: 0 }, false)
          },
        ],
      },
    },
    bars(),
    box,
  )

  function view(centre, width) {
    const span = Math.round(clamp(width, Math.min(10, last), last))
    from = clamp(Math.round(centre - span / 2), 0, last - span)
    to = from + span
    chart.setData(bars())
  }

  function select(index) {
    if (index === undefined) return
    selected = clamp(index, 0, last)
    view(selected < from || selected > to ? selected : (from + to) / 2, to - from)
    describe(selected)
  }

  const zoom = (factor) => view(selected === -1 ? (from + to) / 2 : selected, (to - from) * factor)
  const keys = {
    ArrowLeft: () => select(selected - 1),
    ArrowRight: () => select(selected + 1),
    Home: () => select(0),
    End: () => select(last),
    n: () => select(breakIndexes.find((index) => index > selected) ?? breakIndexes[0]),
    p: () => select(breakIndexes.findLast((index) => index < selected) ?? breakIndexes.at(-1)),
    "+": () => zoom(0.25),
    "=": () => zoom(0.25),
    "-": () => zoom(4),
    0: () => view(0, last),
  }

  box.addEventListener("keydown", (event) => {
    const action = keys[event.key] ?? keys[event.key.toLowerCase()]
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    action()
  })
  document.addEventListener("click", ({ target: { dataset } }) => {
    if (dataset.key) keys[dataset.key]()
    if (!dataset.call) return
    select(indexOf.get(Number(dataset.call)))
    if (step > 1) view(selected, 100)
    box.focus()
  })
  addEventListener("resize", () => {
    chart.setSize(size())
    chart.setData(bars())
  })
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => chart.redraw(true, true))
}
