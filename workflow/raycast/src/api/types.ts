/** The backend's JSON, as far as the extension draws it. */

export interface Notice {
  code: string;
  message: string;
  hint: string;
  /** Both may be missing when the backend could not be started. */
  icon?: string;
  remedy?: DeclaredAction | null;
}

export interface Person {
  name: string;
  address: string;
}

/** A query to try instead: a completion, or a suggestion when nothing matches. */
export interface Proposal {
  query: string;
  title: string;
  detail: string;
}

export interface DeclaredAction {
  name: string;
  title: string;
  icon: string;
  kind:
    | "run"
    | "copy"
    | "choose"
    | "choose-to-copy"
    | "read"
    | "thread"
    | "search"
    | "reply"
    | "reply-all"
    | "draft"
    | "confirm"
    | "check"
    | "pick-files"
    | "syntax"
    | "preferences";
  shortcut: string;
  /** To be asked first, with the note under it. */
  question: string;
  note: string;
}

export interface Choice {
  value: string;
  title: string;
  detail: string;
}

export interface Result {
  id: string;
  title: string;
  /** The actions that apply to it, each with its value. */
  actions: Record<string, string>;
  /** The ids that some actions take in place of its own, as Reply takes the latest message. */
  targets?: Record<string, string>;
}

/** A result of a search. */
export interface Found extends Result {
  who: string;
  when: string;
  /** For a near match, what it lacks. */
  shortfall: string;
  /** Which message of a conversation it opens, when that is not the latest. */
  match_label?: string;
  icon: string;
}

export interface Message extends Found {
  date: string;
  from: Person;
  to: Person[];
  cc: Person[];
  locations: { account: string; mailbox: string }[];
  attachments: { name: string }[];
  thread_size: number;
  matched_file: string | null;
}

export interface Attachment extends Found {
  size_label: string;
  /** Empty for a file that was sent only once. */
  copies_label: string;
  message: { subject: string };
}

/** All the files that a search matches. Its title is their count and size. */
export interface EveryMatch extends Result {
  declared: DeclaredAction[];
}

/** A row of the lists that look after Mailspur. */
export interface Line {
  id: string;
  section: string;
  icon: string;
  title: string;
  detail: string;
  action: DeclaredAction | null;
  /** The action's. */
  value: string;
}

export type Row = { section: string; icon: string } & (
  | { type: "result"; id: string }
  | ({ type: "proposal" } & Proposal)
  | ({ type: "notice" } & Notice)
  | ({ type: "line" } & Line)
  | { type: "more" }
);

export interface Listing<T> {
  /** Everything to draw, in order. */
  rows: Row[];
  results: T[];
  actions: DeclaredAction[];
  every_match?: EveryMatch;
  accounts: string[];
  /** How many match, and how dates were read. */
  summary: string;
  syncing: boolean;
}

export interface Piece {
  text: string;
  marked: boolean;
}

export interface Draft extends Result {
  path: string;
  subject: string;
  from: Person | null;
  to: Person[];
  cc: Person[];
  bcc: Person[];
  attachments: { name: string }[];
  date: string;
  notices: Notice[];
}

/** A file to attach, on disk or received. */
export interface Candidate {
  key: string;
  name: string;
  origin: string;
  is_on_disk: boolean;
}

/** Paths to attach, and what was left out. */
export interface Picked {
  paths: string[];
  notices: Notice[];
}

export interface DraftListing {
  drafts: Draft[];
  actions: DeclaredAction[];
  notices: Notice[];
}
