import { Briefcase } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  {
    path: "/portfolio",
    title: "Portfolio",
    load: () => import("./PortfolioPage"),
    rail: { icon: Briefcase, order: 30 },
  },
] satisfies Page[];
