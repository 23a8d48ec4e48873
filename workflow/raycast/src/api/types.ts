/** The backend's JSON, as far as the extension draws it. */

export interface Notice {
  code: string;
  message: string;
  hint: string;
}

export interface Person {
  name: string;
  address: string;
}

/** A query to try instead: a completion, or a suggestion when nothing matches. */
export interface Proposal {
  kind: string;
  query: string;
  title: string;
  detail: string;
}

export interface DeclaredAction {
  name: string;
  title: string;
  icon: string;
  kind: "run" | "copy" | "choose" | "read" | "thread" | "search" | "reply" | "draft";
  shortcut: string;
}

export interface Choice {
  value: string;
  title: string;
  detail: string;
}

export interface Result {
  id: string;
  /** The actions that apply to it, each with its value. */
  actions: Record<string, string>;
}

export interface Message extends Result {
  title: string;
  who: string;
  when: string;
  icon: string;
  date: string;
  from: Person;
  to: Person[];
  cc: Person[];
  locations: { account: string; mailbox: string }[];
  attachments: { name: string }[];
  top_hit: boolean;
  thread_size: number;
  matched_file: string | null;
}

export interface Attachment extends Result {
  name: string;
  kind: string;
  who: string;
  when: string;
  weight: string;
  top_hit: boolean;
  message: { subject: string };
}

export interface Listing<T> {
  results: T[];
  more: boolean;
  actions: DeclaredAction[];
  accounts: string[];
  completions: Proposal[];
  completions_first: boolean;
  suggestions: Proposal[];
  notices: Notice[];
  dates: string[];
  syncing: boolean;
}

export interface Piece {
  text: string;
  marked: boolean;
}

export interface Draft {
  path: string;
  subject: string;
  from: Person | null;
  to: Person[];
  cc: Person[];
  bcc: Person[];
  attachments: { name: string }[];
  date: string;
  notices: Notice[];
  body?: string;
}

export interface DraftHelp {
  completions: { title: string; text: string }[];
  senders: string[];
  notices: Notice[];
}
