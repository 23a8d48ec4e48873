import { Action, ActionPanel, Icon, List } from "@raycast/api";
import { ReactNode, useState } from "react";
import { escaped } from "../api/text";
import { DeclaredAction, EveryMatch, Listing, Proposal, Result, Row } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { LineItem } from "./Lines";
import { NoticeItem, NoticeView } from "./Remedies";

const PAGE = 30;

/** What a row needs to know of the list around it. */
export interface RowContext {
  query: string;
  actions: DeclaredAction[];
  everyMatch?: EveryMatch;
  isSelected?: boolean;
  reload: () => void;
  /** Makes Tab take the best completion. */
  complete?: ReactNode;
}

interface Props<T> {
  /** The request, less its limit, account and query. */
  request: string[];
  placeholder: string;
  initialQuery?: string;
  showsDetail?: boolean;
  row: (result: T, context: RowContext) => ReactNode;
}

/** A list that the backend fills as one types. */
export function SearchList<T extends Result>(props: Props<T>) {
  const [{ query, account, limit }, setSearch] = useState({
    query: props.initialQuery ?? "",
    account: "",
    limit: PAGE,
  });
  const [selected, setSelected] = useState<string | null>(null);
  const [firstRow, setFirstRow] = useState<string>();
  const { data, problem, isLoading, reload } = useBackend<Listing<T>>(
    [...props.request, `${limit}`, account, query],
    { untilAnswered: ["first"] },
  );
  const searchAnew = (change: { query: string } | { account: string }) => {
    setSearch((search) => ({ ...search, ...change, limit: PAGE }));
    setFirstRow(undefined);
  };
  const setQuery = (query: string) => searchAnew({ query });

  // An error has no accounts, and the dropdown must not lose its choice to one.
  const [accounts, setAccounts] = useState<string[]>([]);
  if (data?.accounts.length && data.accounts.join() !== accounts.join()) setAccounts(data.accounts);

  const results = data?.results ?? [];
  const rows = data?.rows ?? [];
  const bestProposal = rows.find((row) => row.type === "proposal");
  const take = (proposal: Proposal, title: string, onTab: boolean) => (
    <Action
      title={title}
      icon={Icon.ArrowRight}
      shortcut={onTab ? { modifiers: [], key: "tab" } : undefined}
      onAction={() => setQuery(proposal.query)}
    />
  );
  const selectedId = results.some(({ id }) => id === selected) ? selected : results[0]?.id;

  const draw = (row: Row) => {
    const id = idOf(row, rows);
    switch (row.type) {
      case "result":
        return props.row(
          results.find((result) => result.id === id)!,
          {
            query,
            actions: data?.actions ?? [],
            everyMatch: data?.every_match,
            isSelected: id === selectedId,
            reload,
            complete: bestProposal && take(bestProposal, "Complete Search", true),
          },
        );
      case "proposal":
        return (
          <List.Item
            key={id}
            id={id}
            icon={`${row.icon}.png`}
            title={row.title}
            subtitle={row.detail}
            detail={<List.Item.Detail markdown={escaped(row.detail)} />}
            actions={
              <ActionPanel>
                {take(row, "Search", false)}
                {take(row, "Complete Search", true)}
              </ActionPanel>
            }
          />
        );
      case "notice":
        return <NoticeItem key={id} id={id} notice={row} reload={reload} setQuery={setQuery} />;
      case "line":
        return <LineItem key={id} line={row} onChange={reload} />;
      case "more":
        return null; // Scrolling loads the next page.
    }
  };
  const drawSection = (title: string) => {
    const own = rows.filter(({ section }) => section === title);
    const subtitle = own[0].type === "result" ? data?.summary : undefined;
    return (
      <List.Section key={title} title={title} subtitle={subtitle}>
        {own.map(draw)}
      </List.Section>
    );
  };

  // Raycast keeps the selection on any row that outlives a keystroke, so the first row is selected
  // once the query's own results are in. Only once: doing it at each poll, page or arrow key would
  // move the list.
  const answeredTopId = isLoading || rows.length === 0 ? undefined : idOf(rows[0], rows);
  const mayChange = rows[0]?.type === "notice" && rows[0].code === "checking";
  if (!firstRow && answeredTopId && results.length > 0 && !mayChange) setFirstRow(answeredTopId);

  // An empty view holds one notice, and Raycast hides it while the list is loading with no query.
  const onlyRow = rows.length === 1 && !data?.syncing ? rows[0] : undefined;
  const loneNotice = onlyRow?.type === "notice" ? onlyRow : problem;

  return (
    <List
      searchText={query}
      onSearchTextChange={setQuery}
      searchBarPlaceholder={props.placeholder}
      filtering={false}
      isLoading={isLoading || data?.syncing}
      isShowingDetail={props.showsDetail && results.length > 0}
      selectedItemId={firstRow ?? answeredTopId}
      onSelectionChange={setSelected}
      pagination={{
        pageSize: PAGE,
        hasMore: rows.some(({ type }) => type === "more"),
        // Asking again for every row keeps the pages consistent if a sync comes between them.
        onLoadMore: () => setSearch((search) => ({ ...search, limit: results.length + PAGE })),
      }}
      searchBarAccessory={
        <List.Dropdown
          tooltip="Account"
          value={account}
          onChange={(account) => searchAnew({ account })}
        >
          <List.Dropdown.Item title="All Accounts" value="" />
          {accounts.map((name) => (
            <List.Dropdown.Item key={name} title={name} value={name} />
          ))}
        </List.Dropdown>
      }
    >
      {loneNotice ? (
        <NoticeView notice={loneNotice} reload={reload} setQuery={setQuery} />
      ) : (
        [...new Set(rows.map(({ section }) => section))].map(drawSection)
      )}
    </List>
  );
}

function idOf(row: Row, rows: Row[]): string {
  switch (row.type) {
    case "result":
    case "line":
      return row.id;
    case "proposal":
      return `proposal ${row.query}`;
    case "notice":
      // Not by its message, which changes as a sync progresses.
      return `notice ${rows.filter(({ type }) => type === "notice").indexOf(row)} ${row.code}`;
    case "more":
      return "more";
  }
}
