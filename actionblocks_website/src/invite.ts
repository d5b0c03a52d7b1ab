export function invitedCode(): string {
  return new URLSearchParams(location.search).get("code")?.trim().toUpperCase().slice(0, 6) ?? "";
}

/** This page's address with a lobby's code, or with none. */
export function inviteLink(code: string): string {
  return location.origin + location.pathname + (code && `?${new URLSearchParams({ code })}`);
}

export function isOnThisComputerOnly(): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
}

export function showCodeInAddress(code: string): void {
  if (code !== invitedCode()) history.replaceState(null, "", inviteLink(code));
}
