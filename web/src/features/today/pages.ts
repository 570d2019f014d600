import { Sunrise } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  { path: "/", title: "Today", load: () => import("./TodayPage"), rail: { icon: Sunrise, order: 10 } },
] satisfies Page[];
