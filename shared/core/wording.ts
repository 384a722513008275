const LONGEST_NAME = 48;

/** With no control character left to reach a terminal. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

/** A user's text for a terminal: short, and on one line. */
export function plain(text: string): string {
  return oneLine(text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text);
}

/** `toLocaleString` would load locale data, which takes longer than a small search. */
export function grouped(whole: number): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

export function figure(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

export function alignColumns(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) =>
    rows.reduce((widest, cells) => Math.max(widest, cells[column].length), 0),
  );
  return rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column]))
      .join("  ")
      .trimEnd(),
  );
}
