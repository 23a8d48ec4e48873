/** The backend's JSON. launcher/screen.py explains each field. */

export interface Request {
  target?: string;
  value?: string;
  query?: string;
  account?: string;
  limit?: number;
  is_first?: boolean;
}

export type Effect =
  | "run"
  | "change"
  | "read"
  | "screen"
  | "list"
  | "slow-list"
  | "copy"
  | "show"
  | "set-query"
  | "preferences";

/** An action, as one row offers it. */
export interface Offer {
  name: string;
  title: string;
  icon: string;
  effect: Effect;
  shortcut?: string;
  /** To be asked first, with the note under it. */
  question?: string;
  note?: string;
  /** The name of the action that it is another way to do. */
  variant_of?: string;
  target?: string;
  value?: string;
  query?: string;
}

export interface Row {
  id: string;
  kind: "item" | "proposal" | "notice";
  section: string;
  title: string;
  subtitle: string;
  icon: string;
  offers: Offer[];
  completion?: string;
  fields?: Record<string, string>;
  preview?: string;
  can_be_copied?: boolean;
  is_file?: boolean;
}

/** Takes a chosen offer in place of its screen. `pickAnother` tags the row and clears the query. */
export type Picking = (offer: Offer, row: Row, pickAnother: () => void) => void;

/** The name of an action on the row itself, or a name with all that goes with it. */
export type PackedOffer =
  string | [name: string, target: string, value: string, query: string, title: string];

export interface ScreenReply {
  rows: (Omit<Row, "offers"> & { offers: PackedOffer[] })[];
  actions: Record<string, Offer>;
  form: NewDraft | { draft: EditedDraft } | null;
  again_after: number;
  is_question: boolean;
  has_more: boolean;
  /** How many match, and how dates were read. */
  summary: string;
  accounts: string[];
}

export interface Notice {
  code: string;
  message: string;
  hint: string;
  /** Both may be missing when the backend could not be started. */
  icon?: string;
  remedies?: Offer[];
}

export type Piece = [text: string, isMarked: boolean];

export interface Text {
  pieces: Piece[];
  is_table: boolean;
}

export interface DraftPlan {
  files: string[];
  fields: { to: string; reply_to: string; reply_all: boolean };
  add_to: string;
  left_out: Notice[];
}

export interface NewDraft {
  plan: DraftPlan;
  /** Those that could take the files, in place of a new one. */
  drafts: { path: string; title: string }[];
}

export type Recipients = Record<"to" | "cc" | "bcc", string>;

export interface Written {
  subject: string;
  body: string;
  signature: boolean;
}

export interface EditedDraft extends Written {
  path: string;
  recipients: Recipients;
  sender: string;
  files: string[];
}
