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

/** A name that holds the typed one is likelier than one that is merely near it. */
function nearest(name: string, known: readonly string[]): string {
  const holding = known.filter((each) => name.length > 2 && each.toLowerCase().includes(name.toLowerCase()));
  return closest(name, holding.length > 0 ? holding : known);
}

export function unknownName(kind: string, name: string, known: readonly string[]): InputError {
  const advice =
    known.length === 0
      ? "There are none to choose from."
      : `Did you mean ${quote(nearest(name, known))}? The choices are ${quoteList(known)}.`;
  return new InputError(`There is no ${kind} ${quote(name)}. ${advice}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a promise's `catch`, where the input is optional. */
export function ifBadInput(error: unknown): undefined {
  if (!(error instanceof InputError)) throw error;
}
