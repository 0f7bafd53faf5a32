/** Colours and type. A class such as `create` or `danger` sets `--tone` and `--wash` for what is inside it. */
const THEME = `
:root {
  color-scheme: light dark;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
  --page: #f6f7f9; --card: #fff; --text: #1b2129; --muted: #56606d; --line: #d3d9e0;
  --green: #14692e; --green-wash: #e6f6ea; --amber: #825200; --amber-wash: #fff4d9;
  --red: #b01c27; --red-wash: #fdecec; --blue: #0b57c2; --blue-wash: #e8f1fe;
  --violet: #7334c4; --violet-wash: #f3ecfd;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --card: #181d25; --text: #e4e9ef; --muted: #a0abb8; --line: #38414d;
    --green: #6bd688; --green-wash: #152c1e; --amber: #eebc55; --amber-wash: #302611;
    --red: #ff9592; --red-wash: #38191d; --blue: #82b7ff; --blue-wash: #15263f;
    --violet: #cdaaff; --violet-wash: #291e3e;
  }
}
:root, .tag, .unchanged, .forget { --tone: var(--muted); --wash: var(--page); }
.create { --tone: var(--green); --wash: var(--green-wash); }
.update, .caution, .tag.preview { --tone: var(--amber); --wash: var(--amber-wash); }
.delete, .danger, .tag.blocked { --tone: var(--red); --wash: var(--red-wash); }
.replace { --tone: var(--violet); --wash: var(--violet-wash); }
.state, .routine { --tone: var(--blue); --wash: var(--blue-wash); }
`;

const PAGE_STYLE = `
* { box-sizing: border-box; }
[hidden], :root:not(.script) #tools { display: none !important; }
body { max-width: 1600px; margin: auto; padding: 20px clamp(12px, 3vw, 28px) 64px; background: var(--page);
  color: var(--text); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, p, ul, figure { margin: 0; padding: 0; }
ul { list-style: none; }
a { color: var(--blue); text-underline-offset: 4px; }
code { font: 13px var(--mono); }
summary, button { cursor: pointer; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }
.skip:not(:focus) { position: absolute; clip-path: inset(50%); }
.bar, #tools, .counts, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 14px; }
.bar { justify-content: space-between; }
h1 { font-size: 24px; }
.made, .stack h3 span, .change summary span { color: var(--muted); font-size: 14px; font-weight: 400; }
.sign { display: inline-block; min-width: 20px; padding: 0 4px; border-radius: 4px; background: var(--tone);
  color: var(--card); font: 700 13px/20px var(--mono); text-align: center; }
.tag { padding: 0 7px; border: 1px solid; border-radius: 10px; background: var(--wash); color: var(--tone);
  font-size: 12px; font-weight: 600; white-space: nowrap; }

.verdict { margin: 12px 0 18px; padding: 12px 16px; border: 1px solid var(--tone); border-radius: 8px;
  background: var(--wash); }
.verdict p { color: var(--tone); font-size: 17px; font-weight: 600; }

.columns { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px 24px; align-items: start; }
@media screen and (min-width: 1160px) {
  .columns:not(:has(.wide)) {
    grid-template: auto 1fr / minmax(0, 1fr) 576px;
    figure { position: sticky; top: 12px; grid-area: 1 / 2 / 3; }
    .canvas { max-height: calc(100vh - 80px); }
  }
}
.attention { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
.topic, .change, .clear { border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.topic { padding: 10px 14px 4px; border-left: 4px solid var(--tone); }
.topic h2 { color: var(--tone); font-size: 15px; }
.topic li, .topic summary { padding: 7px 0; }
.topic li + li, .topic details { border-top: 1px solid var(--line); }
.topic pre { margin: 6px 0 0; font: 13px var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }
.topic p, .topic summary, .place { color: var(--muted); font-size: 13px; }
.place { display: block; margin-bottom: 2px; }
.clear { columns: 220px 2; line-height: 1.7; padding: 12px 16px; }
.clear li::before { content: "✓" / ""; margin-right: 8px; color: var(--green); font-weight: 700; }
.canvas { overflow: auto; }
@media (max-width: 560px) { .canvas svg { zoom: .85; } }
figcaption { margin-top: 10px; color: var(--muted); font-size: 12px; text-align: center; }
.legend { justify-content: center; margin-bottom: 4px; }
.legend .sign { min-width: 16px; padding: 0; line-height: 16px; }

#changes h2 { font-size: 19px; }
#filter { width: clamp(110px, 20vw, 150px); }
#shown { order: 1; }
#changes > .bar { padding-bottom: 10px; border-bottom: 1px solid var(--line); }
#tools { gap: 6px; font-size: 14px; }
input, button { padding: 5px 10px; border: 1px solid var(--muted); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; }
input::placeholder { color: var(--muted); }
.stack h3 { margin: 10px 0 6px; font-size: 15px; }
.change { margin-top: 6px; scroll-margin-top: 12px; }
.change:target { border-color: var(--blue); box-shadow: 0 0 0 2px var(--blue); }
.change summary { padding: 7px 12px; }
.change summary::marker { color: var(--muted); }
.change summary code { font-weight: 600; }
.change > :not(summary) { border-top: 1px solid var(--line); }
.change p { padding: 6px 12px; color: var(--muted); font-size: 13px; }
.diff { padding: 6px 0; font: 12.5px/1.6 var(--mono); }
.diff div { display: flex; padding: 0 12px; }
.diff b { flex: none; color: var(--tone); white-space: pre; }
.diff span { min-width: 0; white-space: pre-wrap; }
.diff .create, .diff .delete, .diff .value { background: var(--wash); }
.diff i, .diff .context { color: var(--muted); font-style: normal; }
.diff .forces { color: var(--red); font-weight: 700; }

@media print {
  body { max-width: none; padding: 0; background: none; print-color-adjust: exact; }
  #tools > :not(#shown), .skip { display: none; }
  .columns { display: block; }
  figure { margin: 20px 0; }
  ::details-content { content-visibility: visible; }
  .canvas svg { max-width: 100%; max-height: 90vh; }
  figure, li, .diff div { break-inside: avoid; }
  h2, h3, summary { break-after: avoid; }
}
`;

const DRAWING_STYLE = `
.drawing { display: block; margin: auto; font-size: 11px; }
.drawing .arrow { fill: none; stroke: var(--muted); stroke-width: 1.25; marker-end: url(#arrowhead); }
.drawing marker, .drawing .label { fill: var(--muted); }
.drawing .card { fill: var(--card); stroke: var(--line); }
.drawing .changed .card { stroke: var(--muted); stroke-width: 1.5; }
.drawing .preview .card, .drawing .blocked .card { stroke-dasharray: 6 4; }
.drawing .blocked .card { fill: var(--red-wash); stroke: var(--red); }
.drawing .name { fill: var(--text); font-size: 14px; font-weight: 600; }
.drawing .same { fill: var(--line); fill-opacity: .6; }
.drawing a { text-decoration: none; }
.drawing a rect, .drawing .address { fill: var(--tone); }
.drawing .address { font-family: var(--mono); }
.drawing .glyph { fill: var(--card); font: 700 13px var(--mono); text-anchor: middle; }
.drawing a:hover :is(.name, .address) { text-decoration: underline; }
.drawing a:hover rect { stroke: var(--text); stroke-width: 2; }
`;

export const STYLE = THEME + PAGE_STYLE + DRAWING_STYLE;
