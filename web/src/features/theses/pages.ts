import { Target } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  { path: "/theses", title: "Theses", load: () => import("./ThesesPage"), rail: { icon: Target, order: 50 } },
] satisfies Page[];
