import { Action, ActionPanel, Icon, List } from "@raycast/api";
import { ReactNode, useState } from "react";
import { escaped } from "../api/text";
import { DeclaredAction, Listing, Proposal, Result } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { NoticeItem, NoticeView } from "./Remedies";

const PAGE = 30;
const PROPOSAL_ICONS: Record<string, string> = {
  person: "person",
  mailbox: "mailbox",
  account: "account",
  anywhere: "trash",
};

/** What a row needs to know of the list around it. */
export interface Surroundings {
  query: string;
  actions: DeclaredAction[];
  isSelected: boolean;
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
  row: (result: T, surroundings: Surroundings) => ReactNode;
}

/** A list that the backend fills as one types. */
export function SearchList<T extends Result & { top_hit: boolean }>(props: Props<T>) {
  const [{ query, account, limit }, setSearch] = useState({
    query: props.initialQuery ?? "",
    account: "",
    limit: PAGE,
  });
  const [selected, setSelected] = useState<string | null>(null);
  const { data, problem, isLoading, reload } = useBackend<Listing<T>>([...props.request, `${limit}`, account, query]);
  const setQuery = (query: string) => setSearch((search) => ({ ...search, query, limit: PAGE }));

  // An error has no accounts, and the dropdown must not lose its choice to one.
  const [accounts, setAccounts] = useState<string[]>([]);
  if (data?.accounts.length && data.accounts.join() !== accounts.join()) setAccounts(data.accounts);

  const results = data?.results ?? [];
  const proposals = [...(data?.completions ?? []), ...(data?.suggestions ?? [])];
  const notices = problem ? [problem] : (data?.notices ?? []).filter(({ code }) => code !== "only_discarded");
  const take = (proposal: Proposal, title: string, onTab: boolean) => (
    <Action
      title={title}
      icon={Icon.ArrowRight}
      shortcut={onTab ? { modifiers: [], key: "tab" } : undefined}
      onAction={() => setQuery(proposal.query)}
    />
  );
  const selectedId = results.some(({ id }) => id === selected) ? selected : results[0]?.id;
  const rows = (some: T[]) =>
    some.map((result) =>
      props.row(result, {
        query,
        actions: data?.actions ?? [],
        isSelected: result.id === selectedId,
        reload,
        complete: proposals[0] && take(proposals[0], "Complete Search", true),
      }),
    );

  // Return is for the best result, so completions and notices come after it.
  const topHits = results.filter((result) => result.top_hit).length;
  const hasAsides = proposals.length + notices.length > 0;
  const leading = data?.completions_first ? 0 : topHits || Number(hasAsides);
  const dates = data?.dates.join(", ");

  return (
    <List
      searchText={query}
      onSearchTextChange={setQuery}
      searchBarPlaceholder={props.placeholder}
      filtering={false}
      isLoading={isLoading || data?.syncing}
      isShowingDetail={props.showsDetail && results.length > 0}
      onSelectionChange={setSelected}
      pagination={{
        pageSize: PAGE,
        hasMore: data?.more ?? false,
        // Asking again for every row keeps the pages consistent if a sync comes between them.
        onLoadMore: () => setSearch((search) => ({ ...search, limit: results.length + PAGE })),
      }}
      searchBarAccessory={
        <List.Dropdown
          tooltip="Account"
          value={account}
          onChange={(account) => setSearch((search) => ({ ...search, account, limit: PAGE }))}
        >
          <List.Dropdown.Item title="All Accounts" value="" />
          {accounts.map((name) => (
            <List.Dropdown.Item key={name} title={name} value={name} />
          ))}
        </List.Dropdown>
      }
    >
      {results.length + proposals.length === 0 ? (
        notices[0] && <NoticeView notice={notices[0]} reload={reload} setQuery={setQuery} />
      ) : (
        <>
          <List.Section title={topHits ? "Top Hits" : "Latest"} subtitle={dates}>
            {rows(results.slice(0, leading))}
          </List.Section>
          <List.Section title={proposals.length ? "Suggestions" : "Status"}>
            {proposals.map((proposal) => (
              <List.Item
                key={proposal.query}
                icon={`${PROPOSAL_ICONS[proposal.kind] ?? "search"}.png`}
                title={proposal.title}
                subtitle={proposal.detail}
                detail={<List.Item.Detail markdown={escaped(proposal.detail)} />}
                actions={
                  <ActionPanel>
                    {take(proposal, "Search", false)}
                    {take(proposal, "Complete Search", true)}
                  </ActionPanel>
                }
              />
            ))}
            {notices.map((notice) => (
              <NoticeItem key={notice.code} notice={notice} reload={reload} setQuery={setQuery} />
            ))}
          </List.Section>
          <List.Section title="Newest First" subtitle={dates}>
            {rows(results.slice(leading))}
          </List.Section>
        </>
      )}
    </List>
  );
}
