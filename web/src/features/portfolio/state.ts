import { api, useApi } from "@/api/client";
import { useAsOf, useUrlState } from "@/app/url";

/** Undefined for all accounts together. */
export const useAccount = () => useUrlState("account", "")[0] || undefined;

export const useSetup = () => useApi(["portfolio-setup"], () => api.GET("/api/portfolio/setup"));

export function useIssues() {
  const account = useAccount();
  return useApi(["portfolio-issues", account], () =>
    api.GET("/api/portfolio/issues", { params: { query: { account } } }),
  );
}

export const useToday = () => useAsOf() || new Date().toLocaleDateString("sv-SE");
