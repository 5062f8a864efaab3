export const pageStyle = `
:root {
  color-scheme: light dark;
  --page: #fff; --card: #f4f6f8; --text: #1b2430; --quiet: #566272; --line: #dde2e8; --selection: #1b243040;
  --read: #4c92c9; --written: #e69f00; --uncached: #8a94a1; --break: #c2183b; --expected: #1b2430; --link: #0b5cad;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12161c; --card: #1c222b; --text: #e6eaf0; --quiet: #9ba7b6; --line: #2c3541; --selection: #ffffff50;
    --read: #3f82b8; --written: #e6a72e; --uncached: #8a94a1; --break: #ff6b86; --expected: #e6eaf0; --link: #7db8f5;
  }
}
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 1120px; margin: auto; padding: 24px; }
h1 { margin: 0 0 16px; font-size: 24px; }
h2 { margin: 28px 0 8px; font-size: 17px; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)); gap: 12px; margin: 0; }
dl div { padding: 12px 16px; border-radius: 8px; background: var(--card); }
dt, dd, th, .quiet { margin: 0; color: var(--quiet); font-size: 13px; }
strong { display: block; color: var(--text); font-size: 26px; }
.bar, .legend { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 8px 16px; }
.legend { justify-content: start; margin: 0; padding: 0; list-style: none; font-size: 13px; }
.legend li::before { content: ""; display: inline-block; box-sizing: border-box; width: 10px; height: 10px; margin-right: 6px; }
.read::before { background: var(--read); }
.written::before { background: var(--written); }
.uncached::before { background: var(--uncached); }
.break::before { border-radius: 50%; background: var(--break); }
.expected::before { border: 2px solid var(--expected); border-radius: 50%; }
#chart { margin-top: 12px; overflow: hidden; }
#readout { min-height: 2.9em; margin: 10px 0 0; overflow-wrap: anywhere; }
.u-select { background: var(--selection); }
button { padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; font-size: 13px; cursor: pointer; }
button.link { padding: 0; border: 0; background: none; color: var(--link); font-size: inherit; text-align: left; text-decoration: underline; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 6px 16px 6px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
meter { width: 80px; height: 14px; margin-left: 4px; vertical-align: middle; }
meter::-webkit-meter-bar { border: 0; background: var(--card); }
meter::-webkit-meter-optimum-value { background: var(--break); }
meter::-moz-meter-bar { background: var(--break); }
pre { margin: 6px 0 0; font-size: 12px; }
`
