import { List, useNavigation } from "@raycast/api";
import { useState } from "react";
import { perform } from "../api/perform";
import { rowOfFailure, rowsOf } from "../api/rows";
import { Offer, Picking, Row, ScreenReply } from "../api/types";
import { useBackend } from "../hooks/useBackend";
import { Actions, Surroundings } from "./Actions";
import { DraftForm } from "./DraftForm";
import { EditForm } from "./EditForm";
import { hasFields, Item } from "./Item";

const PAGE = 30;

interface Props extends Partial<Offer> {
  name: string;
  placeholder?: string;
  /** For a command that is typed into. The screens that it leads to share its resident process. */
  staysReady?: boolean;
  /** Called once this screen has closed, and changed what the one before it should say. */
  onDone?: () => void;
  onChoose?: Picking;
}

/** Draws any screen that the backend describes. */
export function Screen(props: Props) {
  const { name, target, value, effect = "screen", staysReady, onDone, onChoose } = props;
  const isTypedInto = effect === "screen"; // Otherwise typing only filters what is there.
  const [search, setSearch] = useState({ query: props.query ?? "", account: "", limit: PAGE });
  const { data, problem, isLoading, reload } = useBackend<ScreenReply>(
    ["screen", name, { target, value, ...(isTypedInto && search) }],
    { staysReady },
  );
  const rows = problem ? [rowOfFailure(problem)] : data ? rowsOf(data) : [];
  const items = rows.filter(({ kind }) => kind === "item");
  const accounts = useLastAccounts(data?.accounts);
  const selection = useSelection(rows, isLoading);
  const [picked, setPicked] = useState<string[]>([]);
  const { pop } = useNavigation();

  const form = data?.form;
  if (form && "draft" in form) return <EditForm {...form} onDone={onDone} />;
  if (form) return <DraftForm {...form} Picker={Screen} onDone={onDone} />;

  const searchAnew = (change: { query: string } | { account: string }) => {
    setSearch((earlier) => ({ ...earlier, ...change, limit: PAGE }));
    selection.startAgain();
  };
  const setQuery = (query: string) => searchAnew({ query });
  const pickAnother = ({ id }: Row) => {
    setPicked((earlier) => [...earlier, id]);
    setQuery("");
  };
  const refresh = effect === "slow-list" ? undefined : reload;
  const around: Surroundings = {
    query: search.query,
    setQuery,
    reload,
    run: async (offer) => {
      if (data?.is_question) pop();
      await perform(offer);
      (data?.is_question ? onDone : refresh)?.();
    },
    screenOf: (offer) => <Screen {...offer} placeholder={offer.title} onDone={refresh} />,
    onChoose: onChoose && ((offer, row) => onChoose(offer, row, () => pickAnother(row))),
  };

  const drawSection = (title: string) => {
    const own = rows.filter(({ section }) => section === title);
    const summary = own[0].kind === "item" ? data?.summary : undefined;
    return (
      <List.Section key={title} title={title} subtitle={summary}>
        {own.map((row) => (
          <Item
            key={row.id}
            row={row}
            around={around}
            isSelected={row.id === selection.itemId}
            isPicked={picked.includes(row.id)}
          />
        ))}
      </List.Section>
    );
  };
  // Raycast hides an empty view while the list is loading, which it is for as long as a sync lasts.
  const isSyncing = Boolean(data?.again_after);
  const loneNotice = rows.length === 1 && needsRoom(rows[0]) && !isSyncing && rows[0];

  return (
    <List
      navigationTitle={props.title}
      searchText={search.query}
      onSearchTextChange={setQuery}
      searchBarPlaceholder={props.placeholder}
      filtering={!isTypedInto && { keepSectionOrder: Boolean(props.title) }}
      isLoading={isLoading || isSyncing}
      isShowingDetail={rows.some(hasFields)}
      selectedItemId={isTypedInto ? selection.firstId : undefined}
      onSelectionChange={selection.follow}
      pagination={{
        pageSize: PAGE,
        hasMore: Boolean(data?.has_more),
        // Asking again for every row keeps the pages consistent if a sync comes between them.
        onLoadMore: () => setSearch((earlier) => ({ ...earlier, limit: items.length + PAGE })),
      }}
      searchBarAccessory={
        accounts.length > 0 ? (
          <List.Dropdown
            tooltip="Account"
            value={search.account}
            onChange={(account) => searchAnew({ account })}
          >
            <List.Dropdown.Item title="All Accounts" value="" />
            {accounts.map((account) => (
              <List.Dropdown.Item key={account} title={account} value={account} />
            ))}
          </List.Dropdown>
        ) : undefined
      }
    >
      {loneNotice ? (
        <List.EmptyView
          icon={`${loneNotice.icon}.png`}
          title={loneNotice.title}
          description={loneNotice.subtitle}
          actions={<Actions row={loneNotice} around={around} />}
        />
      ) : (
        [...new Set(rows.map(({ section }) => section))].map(drawSection)
      )}
    </List>
  );
}

/** A list cuts a long notice short, which matters unless the row can show it in full. */
function needsRoom({ kind, offers }: Row): boolean {
  return kind === "notice" && !offers.some(({ effect }) => effect === "show");
}

/** An error has no accounts, and the dropdown must not lose its choice to one. */
function useLastAccounts(latest: string[] = []): string[] {
  const [accounts, setAccounts] = useState<string[]>([]);
  if (latest.length > 0 && latest.join() !== accounts.join()) setAccounts(latest);
  return accounts;
}

/**
 * Raycast keeps the selection on any row that outlives a keystroke, so the first row is selected
 * once the query's own results are in. Only once: doing it at each poll, page or arrow key would
 * move the list.
 */
function useSelection(rows: Row[], isLoading: boolean) {
  const [selected, follow] = useState<string | null>(null);
  const [settledId, settle] = useState<string>();
  const itemIds = rows.filter(({ kind }) => kind === "item").map(({ id }) => id);
  const topId = isLoading ? undefined : rows[0]?.id;
  const awaitsNewMail = topId === "checking";
  if (!settledId && topId && itemIds.length > 0 && !awaitsNewMail) settle(topId);
  return {
    firstId: settledId ?? topId,
    itemId: selected && itemIds.includes(selected) ? selected : itemIds[0],
    follow,
    startAgain: () => settle(undefined),
  };
}
