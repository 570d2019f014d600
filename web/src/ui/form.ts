import type { FormEvent } from "react";

/** Stops a form's own submission, and gives a reader of its fields. */
export function fieldsOf(event: FormEvent<HTMLFormElement>) {
  event.preventDefault();
  const form = new FormData(event.currentTarget);
  return (name: string) => String(form.get(name) ?? "").trim();
}
