/** Stands in for `@raycast/api`: each component as plain HTML. `tsc` checks the props against the real types. */
/* eslint-disable @typescript-eslint/no-explicit-any */
import { HtmlRenderer, Parser } from "commonmark";
import { createContext, ReactNode, useContext, useEffect, useRef, useState } from "react";
import { vi } from "vitest";

export const environment = { assetsPath: "", supportPath: "", launchType: "userInitiated" };
export const preferences: Record<string, unknown> = {};
export const getPreferenceValues = () => preferences;
export const showToast = vi.fn(async () => ({ hide: async () => {} }));
export const closeMainWindow = vi.fn();
export const popToRoot = vi.fn();
export const confirmAlert = vi.fn();
export const getSelectedFinderItems = vi.fn();
export const openExtensionPreferences = vi.fn();
export const updateCommandMetadata = vi.fn();
export const Clipboard = { copy: vi.fn() };

const names = new Proxy({}, { get: (_, name) => name });
export const Icon = names;
export const Toast = { Style: names };
export const Alert = { ActionStyle: names };
export const Keyboard = { Shortcut: { Common: names } };

const Navigation = createContext<any>(null);
export const useNavigation = () => useContext(Navigation);

/** Raycast's window: a stack of views, of which the last is seen. */
export function Window({ children }: { children: ReactNode }) {
  const [stack, setStack] = useState([children]);
  const push = (view: ReactNode) => setStack((below) => [...below, view]);
  const pop = () => setStack((views) => views.slice(0, -1));
  return (
    <Navigation value={{ push, pop }}>
      {stack.map((view, depth) => (
        <div key={depth} data-testid={depth === stack.length - 1 ? "view" : undefined}>
          {view}
        </div>
      ))}
    </Navigation>
  );
}

const Children = ({ children }: any) => <>{children}</>;
const textOf = (text: any) => text?.value ?? text;
const Option = ({ title, value }: any) => <option value={value}>{title}</option>;
const ListState = createContext<any>(null);

export function Detail({ markdown, metadata, actions }: any) {
  const html = new HtmlRenderer().render(new Parser().parse(markdown ?? ""));
  return (
    <aside>
      <article dangerouslySetInnerHTML={{ __html: html }} />
      {metadata}
      {actions}
    </aside>
  );
}
Detail.Metadata = Object.assign(({ children }: any) => <dl>{children}</dl>, {
  Label: ({ title, text }: any) => <dd>{`${title}: ${text}`}</dd>,
});

/** As in Raycast, the selection stays on its row until `selectedItemId` changes to name another. */
export function List(props: any) {
  const [selected, setSelected] = useState<string>();
  const select = (id: string) => (setSelected(id), props.onSelectionChange?.(id));
  useEffect(
    () => void (props.selectedItemId && select(props.selectedItemId)),
    [props.selectedItemId],
  );
  const hidesEmptyView = props.isLoading && !props.searchText;
  return (
    <main aria-busy={Boolean(props.isLoading)}>
      <input
        aria-label="Search"
        value={props.searchText ?? ""}
        onChange={(e) => props.onSearchTextChange(e.target.value)}
      />
      {props.searchBarAccessory}
      <ListState
        value={{ selected, select, hidesEmptyView, isShowingDetail: props.isShowingDetail }}
      >
        {props.children}
      </ListState>
      {props.pagination?.hasMore && <button onClick={props.pagination.onLoadMore}>Scroll</button>}
    </main>
  );
}
List.Section = ({ title, subtitle, children }: any) => (
  <section aria-label={title} title={subtitle}>
    {children}
  </section>
);
List.EmptyView = ({ title, description, actions }: any) =>
  useContext(ListState).hidesEmptyView ? null : (
    <div role="status">
      {title} {description} {actions}
    </div>
  );
List.Item = Object.assign(
  ({ id, title, subtitle, accessories, detail, quickLook, actions }: any) => {
    const { selected, select, isShowingDetail } = useContext(ListState);
    if (isShowingDetail && accessories?.length)
      throw new Error("Accessories beside the detail pane");
    return (
      <li
        aria-label={textOf(title)}
        aria-current={Boolean(id) && id === selected}
        data-quick-look={quickLook?.path}
      >
        <span onClick={() => select(id)}>{textOf(title)}</span>
        <small>{textOf(subtitle)}</small>
        {accessories?.map(({ tag }: any) => (
          <mark key={tag}>{tag}</mark>
        ))}
        {detail}
        {actions}
      </li>
    );
  },
  { Detail },
);
List.Dropdown = Object.assign(
  ({ tooltip, value, onChange, children }: any) => (
    <select aria-label={tooltip} value={value} onChange={(e) => onChange(e.target.value)}>
      {children}
    </select>
  ),
  { Item: Option },
);

export const ActionPanel = Object.assign(({ children }: any) => <nav>{children}</nav>, {
  Section: Children,
});
export function Action({ title, shortcut, onAction }: any) {
  return (
    <button data-key={shortcut?.key} onClick={() => onAction()}>
      {title}
    </button>
  );
}
Action.Style = names;
Action.ToggleQuickLook = () => <Action title="Quick Look" />;
Action.CopyToClipboard = (props: any) => (
  <Action {...props} onAction={() => Clipboard.copy(props.content)} />
);
Action.Push = (props: any) => {
  const { push } = useNavigation();
  return <Action {...props} onAction={() => push(props.target)} />;
};

const Values = createContext<any>(null);
Action.SubmitForm = (props: any) => {
  const values = useContext(Values);
  return <Action {...props} onAction={() => props.onSubmit(values)} />;
};

export function Form({ children, actions }: any) {
  return (
    <Values value={useRef({}).current}>
      {children}
      {actions}
    </Values>
  );
}

function field(
  Tag: any,
  empty: any,
  toText = (value: any) => value,
  fromText = (text: string): any => text,
) {
  return function Field({ id, title, value, defaultValue, onChange, children }: any) {
    const [own, setOwn] = useState(defaultValue ?? empty);
    const values = useContext(Values);
    useEffect(() => void (values[id] = value ?? own));
    const change = (event: any) => (onChange ?? setOwn)(fromText(event.target.value));
    return (
      <Tag aria-label={title} value={toText(value ?? own)} onChange={change}>
        {children}
      </Tag>
    );
  };
}
Form.TextField = field("input", "");
Form.TextArea = field("textarea", "");
Form.FilePicker = field(
  "input",
  [],
  (paths) => paths.join("|"),
  (text) => text.split("|"),
);
Form.Checkbox = function Checkbox({ id, label, value, defaultValue = false, onChange }: any) {
  const [own, setOwn] = useState(defaultValue);
  const values = useContext(Values);
  useEffect(() => void (values[id] = value ?? own));
  const change = (event: any) => (onChange ?? setOwn)(event.target.checked);
  return <input type="checkbox" aria-label={label} checked={value ?? own} onChange={change} />;
};
Form.Dropdown = Object.assign(field("select", ""), { Item: Option });
Form.Description = ({ text }: any) => <p>{text}</p>;
