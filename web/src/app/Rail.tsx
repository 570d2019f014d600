import { Link } from "@tanstack/react-router";
import icon from "./icon.svg";
import { railPages } from "./pages";

export function Rail() {
  return (
    <nav
      aria-label="Pages"
      className="flex shrink-0 gap-0.5 overflow-auto border-t bg-surface p-1.5 md:flex-col md:border-t-0 md:border-r md:p-2 xl:w-44"
    >
      <div className="mb-2 hidden h-8 items-center gap-2 px-1.5 text-sm font-semibold md:flex">
        <img src={icon} alt="" className="size-5" />
        <span className="hidden xl:inline">Tickmark</span>
      </div>
      {railPages.map(({ path, title, icon: Icon }) => (
        <Link
          key={path}
          to={path}
          title={title}
          activeOptions={{ exact: path === "/", includeSearch: false }}
          className="flex shrink-0 flex-col items-center gap-x-2.5 rounded-md px-2 py-1.5 text-[11px] text-muted hover:bg-raised hover:text-ink aria-[current=page]:bg-raised aria-[current=page]:font-medium aria-[current=page]:text-ink md:flex-row md:text-[13px]"
        >
          <Icon size={16} aria-hidden />
          <span className="md:max-xl:sr-only">{title}</span>
        </Link>
      ))}
    </nav>
  );
}
