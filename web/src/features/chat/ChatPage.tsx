import clsx from "clsx";
import { SquarePen, Trash2 } from "lucide-react";
import { api, useApi, useWrite } from "@/api/client";
import { useUrlState } from "@/app/url";
import { Conversation } from "@/copilot/Conversation";
import { Button, IconButton } from "@/ui/Button";
import { Async, Empty } from "@/ui/States";

export default function ChatPage() {
  const [thread, setThread] = useUrlState("thread", "");
  const threads = useApi(["threads"], () => api.GET("/api/threads"));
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
                <Empty>Your threads are kept here.</Empty>
              )
            }
          </Async>
        </div>
      </div>
      <Conversation id={thread} setId={setThread} />
    </div>
  );
}
