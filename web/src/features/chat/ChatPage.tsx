import clsx from "clsx";
import { Download, SquarePen, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, download, useApi, useWrite } from "@/api/client";
import { useUrlState } from "@/app/url";
import { ArtifactPanel, useArtifacts } from "@/copilot/Artifacts";
import { Conversation } from "@/copilot/Conversation";
import { Button, IconButton } from "@/ui/Button";
import { Async, Empty } from "@/ui/States";
import { useDebounced } from "@/ui/SymbolInput";

export default function ChatPage() {
  const [thread, setThread] = useUrlState("thread", "");
  const [search, setSearch] = useState("");
  const q = useDebounced(search);
  const threads = useApi(["threads", q, thread], () => api.GET("/api/threads", { params: { query: { q } } }), {
    placeholderData: (last) => last,
  });
  const artifacts = useArtifacts(thread);
  const remove = useWrite((id: string) =>
    api.DELETE("/api/threads/{thread_id}", { params: { path: { thread_id: id } } }),
  );
  return (
    <div className="flex h-full flex-col @2xl:flex-row">
      <div className="flex max-h-40 shrink-0 flex-col gap-2 border-b p-3 @2xl:max-h-none @2xl:w-64 @2xl:border-r @2xl:border-b-0">
        <div className="flex items-center justify-between">
          <h1 className="text-xl font-semibold tracking-tight">Chat</h1>
          <Button icon={SquarePen} onClick={() => setThread("")}>
            New thread
          </Button>
        </div>
        <input
          type="search"
          aria-label="Search threads"
          placeholder="Search threads"
          className="control shrink-0"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <div className="overflow-y-auto">
          <Async query={threads}>
            {(all) =>
              all.length ? (
                all.map(({ id, title }) => (
                  <div
                    key={id}
                    className={clsx(
                      "flex items-center rounded-md hover:bg-raised",
                      id === thread && "bg-raised font-medium",
                    )}
                  >
                    <button onClick={() => setThread(id)} className="min-w-0 flex-1 truncate px-2 py-1.5 text-left">
                      {title}
                    </button>
                    {id === thread && (
                      <IconButton
                        label="Export"
                        icon={Download}
                        onClick={() => download(`/api/threads/${id}/export`, `${title}.md`)}
                      />
                    )}
                    <IconButton
                      label={`Delete ${title}`}
                      icon={Trash2}
                      onClick={() =>
                        confirm(`Delete “${title}”?`) &&
                        remove.mutate(id, { onSuccess: () => id === thread && setThread("") })
                      }
                    />
                  </div>
                ))
              ) : (
                <Empty>{q ? "No thread has those words." : "Your threads are kept here."}</Empty>
              )
            }
          </Async>
        </div>
      </div>
      <Conversation id={thread} setId={setThread} />
      {artifacts.length > 0 && (
        <aside
          aria-label="Artifacts"
          className="shrink-0 space-y-3 overflow-y-auto border-t p-3 @max-2xl:max-h-60 @2xl:w-2/5 @2xl:border-t-0 @2xl:border-l"
        >
          {artifacts.map((versions) => (
            <ArtifactPanel key={versions[0]!.id} versions={versions} />
          ))}
        </aside>
      )}
    </div>
  );
}
