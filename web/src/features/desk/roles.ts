import type { DeskTurn } from "@/api/schema";

export type Role = DeskTurn["role"];
export const ANALYSTS = ["market", "social", "news", "fundamentals"] as const;
export const DEBATERS: Role[] = ["bull", "bear"];
export const RISK_VOICES: Role[] = ["aggressive", "conservative", "neutral"];
export const TITLES: Record<Role, string> = {
  market: "Market",
  social: "Sentiment",
  news: "News",
  fundamentals: "Fundamentals",
  bull: "Bull",
  bear: "Bear",
  research_manager: "Research manager",
  trader: "Trader",
  aggressive: "Aggressive",
  conservative: "Conservative",
  neutral: "Neutral",
  portfolio_manager: "Portfolio manager",
};
