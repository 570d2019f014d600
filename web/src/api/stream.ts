import { EventSourceParserStream } from "eventsource-parser/stream";
import { request } from "./client";

/** Server-sent events, until the server ends the stream. */
export async function stream<E>(path: string, init: RequestInit, onEvent: (event: E, id: string) => void) {
  const response = await request(path, init);
  const reader = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    onEvent(JSON.parse(next.value.data) as E, next.value.id ?? "");
  }
}
