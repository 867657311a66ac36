import { statSync } from 'node:fs';

const POLL_MS = 100;

/** Gives a string that differs after any save, whether in place, by rename or through a link. */
function versionOf(path: string): string {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
  } catch {
    return 'missing';
  }
}

/**
 * Reports files that have changed, once they have stopped changing. It polls, which also works for a file or folder
 * that is replaced, is missing for now, or lies on a network drive.
 */
export class FileWatcher {
  private readonly versions = new Map<string, string>();
  private readonly changed = new Set<string>();
  private readonly timer: NodeJS.Timeout;

  constructor(onChange: (paths: string[]) => void) {
    this.timer = setInterval(() => {
      if (this.poll() || this.changed.size === 0) return;
      const paths = [...this.changed];
      this.changed.clear();
      onChange(paths);
    }, POLL_MS);
  }

  /** Call this before reading the file, so that no change is missed. */
  add(path: string): void {
    if (!this.versions.has(path)) this.versions.set(path, versionOf(path));
  }

  /** Stops watching every file but these. */
  keepOnly(paths: ReadonlySet<string>): void {
    for (const path of this.versions.keys()) if (!paths.has(path)) this.versions.delete(path);
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Whether anything changed since the last poll. */
  private poll(): boolean {
    let moved = false;
    for (const [path, old] of this.versions) {
      const version = versionOf(path);
      if (version === old) continue;
      this.versions.set(path, version);
      this.changed.add(path);
      moved = true;
    }
    return moved;
  }
}
