import { useSyncExternalStore } from "react";

/** A value shared by distant components. With `kept`, it survives a reload. */
export function store<T>(initial: T, kept?: { in: Storage; as: string }) {
  const saved = kept?.in.getItem(kept.as);
  let value = saved ? (JSON.parse(saved) as T) : initial;
  const listeners = new Set<() => void>();
  const get = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  const set = (next: T) => {
    value = next;
    kept?.in.setItem(kept.as, JSON.stringify(next));
    listeners.forEach((listener) => listener());
  };
  const useValue = () => useSyncExternalStore(subscribe, get);
  return { get, set, useValue };
}
