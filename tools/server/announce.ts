import { spawn } from 'node:child_process';
import type { LocalServer } from './server.js';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/** Prints a server's address, and opens it in a browser when a person is at the terminal. */
export function announce(what: string, { url }: LocalServer, open = true): void {
  console.log(`${what} at ${url} (Ctrl+C stops it)`);
  if (!open || !process.stdout.isTTY) return;
  // Where there is no desktop, the printed address is enough.
  spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
