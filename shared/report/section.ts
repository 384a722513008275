/** Part of a result, described once for both the terminal and the page. All of its text is plain text. */
export interface Section {
  heading: string;
  text?: string;
  list?: string[];
  /** Shown as it is, in a fixed-width face. */
  code?: string;
  table?: { header: string[]; rows: string[][] };
  chart?: Chart;
  /** Side by side, where there is room. */
  charts?: LineChart[];
  /** The terminal shows this section too. */
  brief?: boolean;
}

export type Chart = BarChart | LineChart | SpreadChart | HeatMap;

export interface BarChart {
  kind: "bars";
  axis: string;
  bars: { label: string; value: number; series: string }[];
}

export interface LineChart {
  kind: "lines";
  x: string;
  y: string;
  logX?: boolean;
  caption?: string;
  /** Both axes run from 0 to 1. */
  shares?: boolean;
  /** y = x is drawn. */
  diagonal?: boolean;
  points: { x: number; y: number; series: string }[];
  /** Marks one x, such as the chosen size. */
  chosen?: number;
  /** Marks one point, such as the chosen threshold's. */
  marked?: { x: number; y: number };
}

/** A mean for each label, among the values that it came from. */
export interface SpreadChart {
  kind: "spread";
  axis: string;
  items: { label: string; mean: number; values: number[]; emphasised: boolean }[];
}

export interface HeatMap {
  kind: "heat";
  labels: string[];
  /** From 0 to 1, a row for each label. */
  values: number[][];
}
