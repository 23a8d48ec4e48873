import { Notice, Offer, PackedOffer, Row, ScreenReply } from "./types";

// The Python preference may cure these two, whatever else does.
const WITHOUT_BACKEND = ["no_python", "no_backend"];
const PREFERENCES: Offer = {
  name: "preferences",
  title: "Open Preferences",
  icon: "account",
  effect: "preferences",
};

export function rowsOf({ rows, actions }: ScreenReply): Row[] {
  const unpack = (rowId: string, packed: PackedOffer): Offer => {
    if (typeof packed === "string") return { ...actions[packed], target: rowId };
    const [name, target, value, query, title] = packed;
    return { ...actions[name], target, value, query, title: title || actions[name].title };
  };
  return rows.map((row, position) => ({
    ...row,
    // Two notices can share a code, and Raycast needs each id once.
    id: rows.findIndex(({ id }) => id === row.id) < position ? `${row.id} ${position}` : row.id,
    offers: row.offers.map((packed) => unpack(row.id, packed)),
  }));
}

export function rowOfFailure({
  code,
  message,
  hint,
  icon = "warning",
  remedies = [],
}: Notice): Row {
  const offers = [...remedies];
  if (WITHOUT_BACKEND.includes(code) && offers[0]?.effect !== "preferences")
    offers.push(PREFERENCES);
  return { id: code, kind: "notice", section: "", title: message, subtitle: hint, icon, offers };
}
