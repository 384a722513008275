import { InputError } from "../core/errors.ts";
import { placeIn } from "./file-names.ts";
import type { Line } from "./lines.ts";
import { checkLineLength } from "./lines.ts";
import type { Source } from "./source.ts";
import { countOf, readText } from "./text.ts";

/** A whole text, a text that the end of the piece cuts off, or a bracket. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|["[\]{}]/gs;

/** The items of a JSON array as texts of their own, so that the array never has to be held whole. */
export async function* readItems(source: Source, encoding: string | undefined): AsyncGenerator<Line[]> {
  let text = "";
  let [line, items, isOpen] = [1, 0, false];
  const fault = (): InputError =>
    new InputError(
      `${placeIn(source.name, line)} is not part of a JSON array of records, such as [{"age": 31}]. Repair it.`,
    );
  for await (const more of readText(source, encoding)) {
    text += more;
    const found: Line[] = [];
    let [used, start, depth] = [0, 0, 0];
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      if (token === '"') break;
      if (depth === 0) {
        const between = text.slice(used, index);
        line += countOf("\n", between);
        const expected = !isOpen ? "[" : token === "]" ? "]" : items > 0 ? ",{" : "{";
        if (between.trim() + token !== expected || (!isOpen && items > 0)) throw fault();
        [used, start] = [token === "{" ? index : index + 1, index];
        if (token !== "{") isOpen = !isOpen;
        else depth = 1;
      } else if (token.length === 1) {
        depth += token === "{" || token === "[" ? 1 : -1;
        if (depth > 0) continue;
        const item = text.slice(start, index + 1);
        found.push({ text: item, untrimmed: item, line });
        line += countOf("\n", item);
        used = index + 1;
        items++;
      }
    }
    // An item that is cut off is scanned again from its start, and needs the comma before it.
    text = (depth > 0 && items > 0 ? "," : "") + text.slice(used);
    checkLineLength(source.name, { text, line });
    yield found;
  }
  if (isOpen || text.trim() !== "") throw fault();
}
