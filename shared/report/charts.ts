import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import { figure } from "../core/wording.ts";
import { html, type Markup } from "./markup.ts";
import type { BarChart, Chart, HeatMap, LineChart, SpreadChart } from "./section.ts";
import { SERIES_COLOURS } from "./style.ts";

/** Narrow, so that its text can be read on a phone. */
const [WIDTH, HEIGHT] = [360, 240];
const MARGIN = { top: 12, right: 18, bottom: 44, left: 70 };
const MOST_DOTTED_POINTS = 20;
/** The rest of the row is for the value, which follows the bar. */
const LONGEST_BAR_PERCENT = 72;
/** A heat map's strongest colour, which has text on it. */
const DEEPEST_TINT_PERCENT = 60;
/** These series are the backdrop to the others. */
const MUTED = new Set(["before", "dropped", "untouched", "10th percentile", "90th percentile"]);

type Scale = ScaleContinuousNumeric<number, number>;

function extent(values: number[]): [number, number] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = low === high ? Math.abs(low) / 10 || 1 : 0;
  return [low - room, high + room];
}

const rounded = (value: number): number => Math.round(100 * value) / 100;

function tickText(tick: number): string {
  const size = Math.abs(tick);
  if (size >= 1e9) return tick.toExponential();
  if (size >= 1e6) return `${figure(tick / 1e6)}M`;
  return size >= 1e4 ? `${figure(tick / 1e3)}k` : figure(tick);
}

function palette(series: string[]): { classOf(name: string): string; legend: Markup } {
  const names = [...new Set(series)];
  const coloured = names.filter((name) => !MUTED.has(name));
  const classOf = (name: string): string =>
    MUTED.has(name) ? "muted" : `series${coloured.indexOf(name) % SERIES_COLOURS}`;
  const keys = names.map((name) => html`<span class="${classOf(name)}"><i></i>${name}</span>`);
  return { classOf, legend: html`${names.length > 1 && html`<div class="legend">${keys}</div>`}` };
}

function bars({ axis, bars }: BarChart): Markup {
  const { classOf, legend } = palette(bars.map(({ series }) => series));
  const width = scaleLinear([0, Math.max(...bars.map(({ value }) => value)) || 1], [0, LONGEST_BAR_PERCENT]);
  const rows = bars.map(
    ({ label, value, series }, at) =>
      html`<span class="label" title="${label}">${label !== bars[at - 1]?.label && label}</span>
<span class="bar ${classOf(series)}"><i style="width:${rounded(width(value))}%"></i>${figure(value)}</span>`,
  );
  return html`${legend}<div class="rows">${rows}<span></span><span class="axis">${axis}</span></div>`;
}

function spread({ axis, items }: SpreadChart): Markup {
  const place = scaleLinear(extent(items.flatMap(({ values }) => values)), [3, 97]).nice(5);
  const at = (value: number): string => `left:${rounded(place(value))}%`;
  const rows = items.map(
    ({ label, mean, values, emphasised }) =>
      html`<span class="label">${label}</span><span class="track ${emphasised ? "series0" : "muted"}">${values.map(
        (value) => html`<i style="${at(value)}" title="${figure(value)}"></i>`,
      )}<b style="${at(mean)}" title="mean ${figure(mean)}"></b></span>`,
  );
  const ticks = place.ticks(3).map((tick) => html`<span style="${at(tick)}">${tickText(tick)}</span>`);
  return html`<div class="rows">${rows}<span></span><span class="ticks">${ticks}</span><span></span><span class="axis">${axis}</span></div>`;
}

function axes({ x: xName, y: yName, logX, shares, points }: LineChart, x: Scale, y: Scale): Markup {
  const whole = !shares && points.every((point) => Number.isInteger(point.x));
  const xTicks = logX
    ? x.ticks().filter((tick) => (x.domain()[1] > 100 ? /^10*$/ : /^[125]0*$/).test(String(tick)))
    : x.ticks(4);
  const across = y.ticks(5).map(
    (tick) =>
      html`<line class="grid" x1="${MARGIN.left}" x2="${WIDTH - MARGIN.right}" y1="${rounded(y(tick))}" y2="${rounded(y(tick))}"/>
<text x="${MARGIN.left - 8}" y="${rounded(y(tick)) + 4}" text-anchor="end">${tickText(tick)}</text>`,
  );
  const along = xTicks
    .filter((tick) => !whole || Number.isInteger(tick))
    .map(
      (tick) =>
        html`<text x="${rounded(x(tick))}" y="${HEIGHT - MARGIN.bottom + 18}" text-anchor="middle">${tickText(tick)}</text>`,
    );
  return html`${across}${along}<text x="${(MARGIN.left + WIDTH) / 2}" y="${HEIGHT - 4}" text-anchor="middle">${xName}</text>
<text transform="translate(12 ${(HEIGHT - MARGIN.bottom) / 2}) rotate(-90)" text-anchor="middle">${yName}</text>`;
}

function lines(chart: LineChart): Markup {
  const { logX, shares, diagonal, chosen, marked, caption } = chart;
  const points = chart.points.filter((point) => Number.isFinite(point.y));
  if (points.length === 0) return html``;
  const domainOf = (values: number[]): number[] => (shares ? [0, 1] : extent(values));
  const x = (logX ? scaleLog : scaleLinear)(domainOf(points.map((point) => point.x)), [
    MARGIN.left,
    WIDTH - MARGIN.right,
  ]);
  const y = scaleLinear(domainOf(points.map((point) => point.y)), [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(
    5,
  );
  const { classOf, legend } = palette(points.map(({ series }) => series));
  const drawn = [...new Set(points.map(({ series }) => series))].reverse().map((series) => {
    const own = points
      .filter((point) => point.series === series)
      .map((point) => [rounded(x(point.x)), rounded(y(point.y))]);
    const dots =
      own.length <= MOST_DOTTED_POINTS &&
      (diagonal || !shares) &&
      !marked &&
      own.map(([cx, cy]) => html`<circle cx="${cx}" cy="${cy}" r="3"/>`);
    return html`<g class="${classOf(series)}"><polyline points="${own.join(" ")}"/>${dots}</g>`;
  });
  const guide = (from: number[], to: number[]): Markup =>
    html`<polyline class="guide" points="${[from, to].map((point) => point.map(rounded)).join(" ")}"/>`;
  return html`<figure>${caption && html`<figcaption>${caption}</figcaption>`}${legend}<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${chart.y} by ${chart.x}">${axes(chart, x, y)}
${diagonal && guide([x(0), y(0)], [x(1), y(1)])}${chosen !== undefined && guide([x(chosen), MARGIN.top], [x(chosen), HEIGHT - MARGIN.bottom])}${drawn}${marked && html`<circle class="series1" cx="${rounded(x(marked.x))}" cy="${rounded(y(marked.y))}" r="5"/>`}</svg></figure>`;
}

function heat({ labels, values }: HeatMap): Markup {
  const cell = (value: number): Markup =>
    html`<td style="--share:${rounded(DEEPEST_TINT_PERCENT * value)}%">${value.toFixed(2)}</td>`;
  const rows = labels.map(
    (label, row) => html`<tr><th>${row + 1}. ${label}</th>${values[row].map(cell)}</tr>`,
  );
  return html`<div class="scroll"><table class="heat"><tr><th></th>${labels.map((_, at) => html`<th>${at + 1}</th>`)}</tr>${rows}</table></div>`;
}

export function chartMarkup(chart: Chart): Markup {
  switch (chart.kind) {
    case "bars":
      return bars(chart);
    case "spread":
      return spread(chart);
    case "lines":
      return lines(chart);
    case "heat":
      return heat(chart);
  }
}
