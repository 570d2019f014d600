import { ChartCandlestick } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  {
    path: "/markets",
    title: "Markets",
    load: () => import("./MarketsPage"),
    rail: { icon: ChartCandlestick, order: 70 },
  },
] satisfies Page[];
