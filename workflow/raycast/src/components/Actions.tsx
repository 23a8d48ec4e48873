import {
  Action,
  ActionPanel,
  Alert,
  confirmAlert,
  Detail,
  Icon,
  Keyboard,
  openExtensionPreferences,
} from "@raycast/api";
import { ReactNode } from "react";
import { escaped } from "../api/text";
import { Offer, Row } from "../api/types";
import { Reader } from "./Reading";

/** What a row's actions need of the screen around it. */
export interface Surroundings {
  query: string;
  setQuery: (query: string) => void;
  reload: () => void;
  run: (offer: Offer) => void;
  /** The view of the screen that an offer leads to. */
  screenOf: (offer: Offer) => ReactNode;
  /** If given, it is told of an item's chosen offer, and nothing else is done. */
  onChoose?: (offer: Offer, row: Row) => void;
}

interface Props {
  row: Row;
  around: Surroundings;
}

export function Actions({ row, around }: Props) {
  const { Common } = Keyboard.Shortcut;
  const draw = (offer: Offer) => (
    <OfferedAction key={offer.name} offer={offer} row={row} around={around} />
  );
  const usual = row.offers.filter(({ variant_of }) => !variant_of);
  const variants = row.offers.filter(({ variant_of }) => variant_of);
  // What is grave enough for a question comes after all else that acts on the row.
  return (
    <ActionPanel>
      {usual.filter(({ question }) => !question).map(draw)}
      {row.preview && <Action.ToggleQuickLook shortcut={Common.ToggleQuickLook} />}
      {usual.filter(({ question }) => question).map(draw)}
      {row.kind === "notice" && (
        <Action
          title="Try Again"
          icon={Icon.ArrowClockwise}
          shortcut={Common.Refresh}
          onAction={around.reload}
        />
      )}
      {row.completion && (
        <Action
          title="Complete Search"
          icon={Icon.ArrowRight}
          shortcut={{ modifiers: [], key: "tab" }}
          onAction={() => around.setQuery(row.completion!)}
        />
      )}
      {/* Not a submenu, since Raycast does not promise that the keys in one work. */}
      {variants.length > 0 && (
        <ActionPanel.Section title="More">{variants.map(draw)}</ActionPanel.Section>
      )}
    </ActionPanel>
  );
}

function OfferedAction({ offer, row, around }: Props & { offer: Offer }) {
  const { title, icon, shortcut, question, value = "", query = "" } = offer;
  const shown = { title, icon: `${icon}.png`, shortcut: shortcutOf(shortcut) };
  const { onChoose } = around;
  if (onChoose && row.kind === "item") {
    return <Action {...shown} onAction={() => onChoose(offer, row)} />;
  }
  switch (offer.effect) {
    case "run":
    case "change": {
      const run = async () => {
        if (!question || (await confirm(offer))) around.run(offer);
      };
      return (
        <Action {...shown} style={question ? Action.Style.Destructive : undefined} onAction={run} />
      );
    }
    case "read": {
      const offers = row.offers.filter((other) => other !== offer);
      const actions = (
        <Actions row={{ ...row, offers, preview: "", completion: "" }} around={around} />
      );
      const reader = <Reader row={row} offer={offer} query={around.query} actions={actions} />;
      return <Action.Push {...shown} target={reader} />;
    }
    case "screen":
    case "list":
    case "slow-list":
      return <Action.Push {...shown} target={around.screenOf(offer)} />;
    case "copy":
      return <Action.CopyToClipboard {...shown} content={value} />;
    case "show":
      return <Action.Push {...shown} target={<Detail markdown={escaped(value)} />} />;
    case "set-query":
      return <Action {...shown} onAction={() => around.setQuery(query)} />;
    case "preferences":
      return <Action {...shown} icon={Icon.Gear} onAction={openExtensionPreferences} />;
  }
}

function confirm({ title, question = "", note }: Offer): Promise<boolean> {
  const primaryAction = { title, style: Alert.ActionStyle.Destructive };
  return confirmAlert({ title: question, message: note, primaryAction });
}

function shortcutOf(keys = ""): Keyboard.Shortcut | undefined {
  const modifiers = keys.split("+");
  const key = modifiers.pop();
  return key ? ({ modifiers, key } as Keyboard.Shortcut) : undefined;
}
