import { html, type Markup } from "./markup.ts";

/** The classes from `series0` on. */
export const SERIES_COLOURS = 4;

export const STYLE: Markup = html`
:root { color-scheme: light dark; --ink: #1c2330; --soft: #5b6575; --line: #e1e5ec; --paper: #fff; --tint: #f5f7fa; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6e9ef; --soft: #9aa4b4; --line: #303847; --paper: #151a22; --tint: #1d2430; }
}
.series0 { --colour: #2f6fde; } .series1 { --colour: #e08a1e; } .series2 { --colour: #1f9d6b; } .series3 { --colour: #a557c9; }
.muted, .neutral { --colour: #98a2b3; } .good { --colour: #1f9d6b; } .bad { --colour: #d6452f; }
body { margin: 0 auto; max-width: 760px; padding: 32px 20px 64px; font: 16px/1.5 system-ui, sans-serif;
  color: var(--ink); background: var(--paper); overflow-wrap: anywhere; }
header, footer, section > p { color: var(--soft); }
header { margin-bottom: 12px; } footer { margin-top: 48px; font-size: 13px; }
.verdict { padding: 18px 22px; border-left: 6px solid var(--colour); border-radius: 6px; background: var(--tint); }
h1 { margin: 0; font-size: 26px; line-height: 1.25; } .verdict p { margin: 8px 0 0; }
h2 { margin: 40px 0 6px; font-size: 19px; } section > p { margin: 0 0 12px; font-size: 15px; }
pre { padding: 12px 14px; border-radius: 6px; background: var(--tint); font-size: 13.5px; white-space: pre-wrap; }
.scroll { max-height: 520px; margin: 12px 0; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14.5px; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { padding: 5px 14px 5px 0; border-bottom: 1px solid var(--line); text-align: left; }
th { color: var(--soft); font-weight: 500; }
.heat td, .heat th + th { padding: 5px; text-align: center; }
.heat td { background: color-mix(in srgb, #2f6fde var(--share), transparent); }
.legend { display: flex; flex-wrap: wrap; gap: 0 18px; margin: 8px 0; font-size: 13.5px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: var(--colour); }
.rows { display: grid; grid-template-columns: fit-content(38%) 1fr; gap: 3px 12px; align-items: center; margin: 12px 0; font-size: 13.5px; }
.label { text-align: right; line-height: 1.2; }
.bar { display: flex; gap: 6px; align-items: center; color: var(--soft); white-space: nowrap; }
.bar i { height: 14px; border-radius: 2px; background: var(--colour); }
.track, .ticks { position: relative; height: 28px; } .ticks { height: 18px; color: var(--soft); }
.track { background: linear-gradient(var(--line), var(--line)) center / 100% 1px no-repeat; }
.track *, .ticks * { position: absolute; top: 50%; transform: translate(-50%, -50%); white-space: nowrap; }
.track i { width: 8px; height: 8px; border-radius: 50%; background: var(--colour); opacity: 0.55; }
.track b { width: 4px; height: 22px; border-radius: 2px; background: var(--colour); }
.axis { color: var(--soft); text-align: center; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); gap: 0 24px; }
figure { margin: 12px 0; max-width: 460px; } figcaption { font-size: 14px; font-weight: 600; }
ul { margin: 0; padding-left: 20px; font-size: 15px; }
svg { width: 100%; } svg text { fill: var(--soft); font-size: 12px; } .grid { stroke: var(--line); }
polyline { fill: none; stroke: var(--colour); stroke-width: 2; } circle { fill: var(--colour); }
.guide { stroke: var(--soft); stroke-width: 1; stroke-dasharray: 4 4; }
`;
