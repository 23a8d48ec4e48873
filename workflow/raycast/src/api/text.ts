import { Person, Piece } from "./types";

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
  // Marks travel through the escaping as control characters, which the backend never sends.
  const text = pieces.map((piece) => (piece.marked ? piece.text.replace(/\S+/g, "\u0001$&\u0001") : piece.text));
  return escaped(text.join("")).replaceAll("\u0001\u0001", "").replaceAll("\u0001", "**");
}

export function people(list: Person[]): string {
  return list.map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address)).join(", ");
}
