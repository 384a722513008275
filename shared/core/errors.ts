import { closest } from "fastest-levenshtein";

/** A fault that the user can repair. Its message names the cause and the remedy, and retrying cannot help. */
export class InputError extends Error {
  override name = "InputError";
}

const LONGEST_QUOTE = 60;
const MOST_LISTED = 12;

/** Quotes a user's text for a message: short, and with no control character left to reach a terminal. */
export function quote(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return JSON.stringify(short).replace(/\p{Cc}/gu, "\uFFFD");
}

export function quoteList(names: readonly string[], most = MOST_LISTED): string {
  const listed = names.slice(0, most).map(quote).join(", ");
  return names.length > most ? `${listed} and ${names.length - most} more` : listed;
}

export function unknownName(kind: string, name: string, known: readonly string[]): InputError {
  const advice =
    known.length === 0
      ? "There are none to choose from."
      : `Did you mean ${quote(closest(name, known))}? The choices are ${quoteList(known)}.`;
  return new InputError(`There is no ${kind} ${quote(name)}. ${advice}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
