// What the library for reading workbooks leaves out: hidden sheets, merged cells, and which cells are durations.
import { Parser } from "saxen";

/** Counted from 0. */
export interface CellPlace {
  row: number;
  column: number;
}

export interface SheetLayout {
  hidden: boolean;
  merges(): [CellPlace, CellPlace][];
  durations(): CellPlace[];
}

export interface WorkbookLayout {
  /** "1" or "true" if its days count from 1904. */
  date1904?: string;
  /** In the workbook's order, by name. */
  sheets: Map<string, SheetLayout>;
}

/** [h]:mm:ss, the one built-in format for elapsed time. */
const ELAPSED_FORMAT = "46";
const ELAPSED = /\[(h+|m+|s+)\]/i;

const withoutPrefix = (name: string): string => name.slice(name.indexOf(":") + 1);

export function placeOf(reference: string): CellPlace {
  const [, letters = "", row] = /^([A-Z]+)(\d+)$/.exec(reference) ?? [];
  return {
    row: Number(row) - 1,
    column: [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1,
  };
}

/** The attributes of every tag with one of these names, and that name as `tag`. */
function tagsIn(xml: Uint8Array | undefined, ...names: string[]): Record<string, string>[] {
  const tags: Record<string, string>[] = [];
  const bytes = Buffer.from(xml ?? []);
  if (!names.some((name) => bytes.includes(name))) return tags;
  const parser = new Parser().on("openTag", (name, attributes, decode) => {
    if (!names.includes(withoutPrefix(name))) return;
    const own = Object.entries(attributes()).map(([key, value]) => [withoutPrefix(key), decode(value)]);
    tags.push({ ...Object.fromEntries(own), tag: withoutPrefix(name) });
  });
  parser.parse(String(bytes));
  return tags;
}

function durationStyles(xml: Uint8Array | undefined): Set<string> {
  const tags = tagsIn(xml, "numFmt", "cellXfs", "xf");
  const formats = tags
    .filter(({ formatCode = "" }) => ELAPSED.test(formatCode))
    .map(({ numFmtId }) => numFmtId);
  const styles = tags.slice(tags.findIndex(({ tag }) => tag === "cellXfs")).filter(({ tag }) => tag === "xf");
  return new Set(
    styles.flatMap(({ numFmtId }, at) => ([ELAPSED_FORMAT, ...formats].includes(numFmtId) ? String(at) : [])),
  );
}

export function layoutOf(files: Record<string, Uint8Array>): WorkbookLayout {
  const links = tagsIn(files["xl/_rels/workbook.xml.rels"], "Relationship");
  const tags = tagsIn(files["xl/workbook.xml"], "workbookPr", "sheet");
  const elapsed = durationStyles(files["xl/styles.xml"]);
  const sheets = tags
    .filter(({ tag }) => tag === "sheet")
    .map(({ name, state = "visible", id }): [string, SheetLayout] => {
      const target = links.find(({ Id }) => Id === id)?.Target ?? "";
      const xml = files[target.startsWith("/") ? target.slice(1) : `xl/${target}`];
      const merges: SheetLayout["merges"] = () =>
        tagsIn(xml, "mergeCell")
          .map(({ ref }) => ref.split(":"))
          .map(([from, to = from]) => [placeOf(from), placeOf(to)]);
      const durations: SheetLayout["durations"] = () =>
        (elapsed.size > 0 ? tagsIn(xml, "c") : [])
          .filter(({ s }) => elapsed.has(s))
          .map(({ r }) => placeOf(r));
      return [name, { hidden: state !== "visible", merges, durations }];
    });
  return { date1904: tags.find(({ tag }) => tag === "workbookPr")?.date1904, sheets: new Map(sheets) };
}
