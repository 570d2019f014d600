import { Globe } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  { path: "/world", title: "World", load: () => import("./WorldPage"), rail: { icon: Globe, order: 90 } },
] satisfies Page[];
