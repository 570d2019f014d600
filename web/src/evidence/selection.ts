import type { Evidence } from "@/api/schema";
import { store } from "@/app/store";

/** A cell of a table, or a span of a text in code points. */
export interface Spot {
  evidence: Evidence;
  row?: number | null;
  column?: string | null;
  start?: number | null;
  end?: number | null;
}

export interface Selection {
  title: string;
  /** Why it is marked as it is. */
  verdict?: string;
  formula?: string | null;
  spots: Spot[];
}

/** What the evidence drawer shows; null when it is closed. */
export const selection = store<Selection | null>(null);
