import { Link as RouterLink } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { companyPath, destination } from "@/app/url";

/** Within the app. The as-of date goes along. */
export function Link({
  href,
  className = "link",
  children,
}: {
  href: string;
  className?: string;
  children: ReactNode;
}) {
  return (
    <RouterLink {...destination(href)} className={className}>
      {children}
    </RouterLink>
  );
}

export const SymbolLink = ({ symbol }: { symbol: string }) => <Link href={companyPath(symbol)}>{symbol}</Link>;

/** To an address that a source gave, which is followed only if it is a web page or a page of ours. */
export function SourceLink({ href, children }: { href: string | null | undefined; children: ReactNode }) {
  if (href && /^\/\w/.test(href)) return <Link href={href}>{children}</Link>;
  if (!href || !/^https?:\/\//i.test(href)) return <>{children}</>;
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}
