const cellLabels = Array.from(
  { length: 8 },
  (_, at) => `td:nth-child(${at + 2})::before { content: var(--label-${at + 2}); }`,
)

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
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1240px; margin: auto; padding: 24px; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 28px 0 8px; font-size: 17px; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 12px; margin: 16px 0 0; }
dl div { padding: 12px 16px; border-radius: 8px; background: var(--card); }
dt, dd, th, .quiet { margin: 0; color: var(--quiet); font-size: 13px; }
strong { display: block; color: var(--text); font-size: 26px; }
.bar, .legend { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 8px 16px; }
.legend { justify-content: start; gap: 2px 16px; margin: 10px 0 0; padding: 0; list-style: none; font-size: 13px; }
.legend li::before { content: ""; display: inline-block; box-sizing: border-box; width: 10px; height: 10px; margin-right: 6px; }
.read::before { background: var(--read); }
.lost::before { background: var(--break); }
.written::before { background: var(--written); }
.uncached::before { background: var(--uncached); }
.break::before { border-radius: 50%; background: var(--break); }
.expected::before { border: 2px solid var(--expected); border-radius: 50%; }
#advice { margin: 0; padding-left: 24px; }
#advice p { margin: 0 0 10px; }
label { display: flex; align-items: center; gap: 8px; min-width: 0; font-size: 13px; white-space: nowrap; }
select { min-width: 0; max-width: 420px; }
#chart { margin-top: 12px; overflow: hidden; cursor: pointer; }
#pointed { min-height: 1.45em; }
#readout { min-height: 2.9em; margin: 4px 0; }
.u-select { background: var(--selection); }
button, select { padding: 4px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; font-size: 13px; cursor: pointer; }
button.link { padding: 0; border: 0; background: none; color: var(--link); font-size: inherit; text-align: left; text-decoration: underline; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
section > .quiet { margin-top: 8px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th { white-space: nowrap; }
td:not(.figure) { min-width: 6.5em; }
tr > td:first-child { width: 20%; }
td:has(.link) { width: 10em; }
th, td { padding: 6px 14px 6px 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
pre { margin: 6px 0 0; font-size: 12px; white-space: pre-wrap; }
@media (max-width: 900px) {
  main { padding: 16px; }
  thead, td:empty { display: none; }
  table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: 0 14px; padding: 8px 0; border-bottom: 1px solid var(--line); }
  td, td:not(.figure) { min-width: 0; padding: 0; border: 0; }
  td:first-child { flex-basis: 100%; font-weight: 600; }
  td:has(.link) { width: auto; }
  td::before { color: var(--quiet); font-size: 13px; }
  td + td::before { margin-right: 5px; }
  ${cellLabels.join("\n  ")}
}
`
