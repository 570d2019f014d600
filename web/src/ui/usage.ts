import type { Usage } from "@/api/schema";
import { format } from "./format";

export function usageText({ calls, input_tokens, cached_tokens, output_tokens, cost }: Usage): string {
  if (!calls) return "";
  const cached = cached_tokens > 0 && `${Math.round((100 * cached_tokens) / input_tokens)}% cached`;
  const price = cost !== null && format(cost, "price", { currency: "USD" });
  return [`${format(input_tokens + output_tokens, "count")} tokens`, cached, price].filter(Boolean).join(" · ");
}
