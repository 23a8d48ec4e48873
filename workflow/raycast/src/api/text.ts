import { Piece } from "./types";

/**
 * Untrusted text as Markdown that shows it and does nothing else: no image, link or formula.
 * Character references are used because Raycast reads `\(` and `\[` as the start of LaTeX.
 */
export function escaped(text: string): string {
  return text
    .replace(/[!-/:-@[-`{-~]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/^[ \t]+/gm, (indent) => "\u00a0".repeat(indent.length))
    .replace(/(?<=.)\n(?=.)/g, "  \n");
}

export function markedUp(pieces: Piece[]): string {
  return emboldened(withMarks(pieces));
}

/** A spreadsheet has a line for each row and a tab between cells. Its rows become tables. */
export function markedUpSheets(pieces: Piece[]): string {
  const runs = withMarks(pieces).match(/(?:^.*\t.*\n?)+|(?:^[^\t\n]*(?:\n|$))+/gm) ?? [];
  return runs
    .map((run) => (run.includes("\t") ? table(run) : emboldened(run.trim())))
    .filter(Boolean)
    .join("\n\n");
}

function table(lines: string): string {
  const rows = lines
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\t").map(emboldened));
  // Markdown drops the cells that go beyond the first row's.
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const [first, ...others] = rows;
  const heading = Array.from({ length: width }, (_, column) => first[column] ?? "");
  return [heading, heading.map(() => "---"), ...others]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

/** Marks travel through the escaping as control characters, which the backend never sends. */
function withMarks(pieces: Piece[]): string {
  return pieces
    .map(([text, isMarked]) => (isMarked ? text.replace(/\S+/g, "\u0001$&\u0001") : text))
    .join("");
}

function emboldened(text: string): string {
  return escaped(text).replaceAll("\u0001\u0001", "").replaceAll("\u0001", "**");
}
