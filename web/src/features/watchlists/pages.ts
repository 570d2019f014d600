import { Eye } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  { path: "/watchlists", title: "Watchlists", load: () => import("./WatchlistsPage"), rail: { icon: Eye, order: 40 } },
] satisfies Page[];
