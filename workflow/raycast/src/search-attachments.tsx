import { Action, Keyboard, List } from "@raycast/api";
import { Attachment } from "./api/types";
import { ResultActions } from "./components/ResultActions";
import { SearchList, Surroundings } from "./components/SearchList";
import { useBackend } from "./hooks/useBackend";

export default function SearchAttachments() {
  return (
    <SearchList<Attachment>
      request={["raycast", "search-files"]}
      placeholder="Search attachments by name, content or sender"
      row={(file, around) => <FileItem key={file.id} file={file} around={around} />}
    />
  );
}

function FileItem({ file, around }: { file: Attachment; around: Surroundings }) {
  // Quick Look needs a path, so the selected file alone is copied out of Mail's store.
  const { data: copy } = useBackend<{ path: string }>(around.isSelected ? ["raycast", "copy-of", file.id] : undefined);
  return (
    <List.Item
      id={file.id}
      icon={`file-${file.kind}.png`}
      title={file.name}
      subtitle={file.message.subject}
      accessories={[{ text: file.who }, { text: file.when }, { tag: file.weight }]}
      quickLook={copy && { path: copy.path, name: file.name }}
      actions={
        <ResultActions result={file} around={around}>
          {copy && <Action.ToggleQuickLook shortcut={Keyboard.Shortcut.Common.ToggleQuickLook} />}
        </ResultActions>
      }
    />
  );
}
