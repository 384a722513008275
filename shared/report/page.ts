import { VERSION } from "../core/version.ts";
import { chartMarkup } from "./charts.ts";
import { html, type Markup } from "./markup.ts";
import type { Section } from "./section.ts";
import { STYLE } from "./style.ts";

const MOST_ROWS = 1000;

export interface Lead {
  headline: string;
  sentences: string[];
  tone: "good" | "bad" | "neutral";
}

function tableMarkup({ header, rows }: Required<Section>["table"]): Markup {
  const body = rows
    .slice(0, MOST_ROWS)
    .map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  const rest = rows.length > MOST_ROWS && html`<p>The first ${MOST_ROWS} of ${rows.length} rows.</p>`;
  return html`<div class="scroll"><table><tr>${header.map((name) => html`<th>${name}</th>`)}</tr>${body}</table></div>${rest}`;
}

function sectionMarkup({ heading, text, list, code, chart, charts, table }: Section): Markup {
  return html`<section><h2>${heading}</h2>${text && html`<p>${text}</p>`}${list && html`<ul>${list.map((item) => html`<li>${item}</li>`)}</ul>`}${code && html`<pre>${code}</pre>`}
${chart && chartMarkup(chart)}${charts && html`<div class="figures">${charts.map(chartMarkup)}</div>`}${table && tableMarkup(table)}</section>
`;
}

/** One self-contained page. It has no scripts, and its policy lets it load nothing. */
export function pageOf(title: string, { headline, sentences, tone }: Lead, sections: Section[]): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<header>${title}</header>
<div class="verdict ${tone}"><h1>${headline}</h1>${sentences.map((sentence) => html`<p>${sentence}</p>`)}</div>
${sections.map(sectionMarkup)}<footer>evoprep ${VERSION}</footer>
</html>
`.text;
}
