import { FlaskConical } from "lucide-react";
import type { Page } from "@/app/pages";

export default [
  { path: "/quant", title: "Backtests", load: () => import("./QuantPage"), rail: { icon: FlaskConical, order: 100 } },
] satisfies Page[];
