import { api, useApi } from "@/api/client";
import { useCatalogue } from "@/api/tools";

export interface Completion {
  word: string;
  help: string;
}

/** What `/` and `@` offer for the text so far, and the help for a command that is complete. */
export function useCompletions(text: string): { options: Completion[]; help?: string } {
  const tools = useCatalogue().data ?? [];
  const roster = useApi(["specialists"], () => api.GET("/api/specialists")).data;
  const commands = useApi(["commands"], () => api.GET("/api/commands")).data ?? [];
  const all: Completion[] = [
    { word: "@desk", help: "SYMBOL [DATE]: debate it and rate it" },
    ...[...(roster?.shipped ?? []), ...(roster?.declared ?? [])].map((one) => ({
      word: `@${one.name}`,
      help: one.instructions.slice(0, 140),
    })),
    ...commands.map((command) => ({ word: `/${command.name}`, help: command.description })),
    ...tools.map((tool) => ({
      word: `/${tool.name}`,
      help: `${Object.keys(tool.parameters.properties ?? {})
        .join(" ")
        .toUpperCase()}: ${tool.description}`.replace(/^: /, ""),
    })),
  ];
  const typed = text.toLowerCase();
  if (!/^[/@]\S*$/.test(typed))
    return { options: [], help: all.find(({ word }) => typed.startsWith(`${word} `))?.help };
  const options = all.filter(({ word }) => word[0] === typed[0] && word.includes(typed.slice(1)));
  return { options: options.sort((a, b) => +b.word.startsWith(typed) - +a.word.startsWith(typed)).slice(0, 7) };
}
