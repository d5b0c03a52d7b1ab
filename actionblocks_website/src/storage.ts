type Area = "localStorage" | "sessionStorage";

/** The saved fields that have the type of their default, over the defaults. Storage may be blocked or hold anything. */
export function load<T extends object>(area: Area, key: string, defaults: T): T {
  try {
    return overlay(defaults, JSON.parse(window[area].getItem(key) ?? "{}")) as T;
  } catch {
    return defaults;
  }
}

export function save(area: Area, key: string, value: object): void {
  try {
    window[area].setItem(key, JSON.stringify(value));
  } catch {
    // The game works without storage; it only forgets.
  }
}

function overlay(fallback: unknown, saved: unknown): unknown {
  if (typeof saved !== typeof fallback || saved === null) return fallback;
  if (Array.isArray(fallback)) return Array.isArray(saved) ? saved.map(String) : fallback;
  if (typeof fallback !== "object" || fallback === null) return saved;
  const fields = saved as Record<string, unknown>;
  return Object.fromEntries(Object.entries(fallback).map(([name, value]) => [name, overlay(value, fields[name])]));
}
