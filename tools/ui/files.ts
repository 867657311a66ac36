import { el } from './dom.js';
import { showError } from './notices.js';

/** Files that the user dropped or picked, by their paths within what was dropped. */
export type FileSet = Map<string, File>;

/** Calls `open` with whatever is dropped on the page, folders included. */
export function onFilesDropped(open: (files: FileSet) => Promise<void> | void): void {
  const { classList } = document.body;
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.add('dropping');
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? classList.remove('dropping'));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    classList.remove('dropping');
    const items = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    const files: FileSet = new Map();
    Promise.all(items.map((item) => gather(item, files)))
      .then(() => open(files))
      .catch(showError);
  });
}

async function gather(item: FileSystemEntry | File | null, into: FileSet): Promise<void> {
  if (!item || item.name.startsWith('.')) return;
  if (item instanceof File) into.set(item.name, item);
  else if (item.isFile) {
    const file = await new Promise<File>((resolve, reject) => (item as FileSystemFileEntry).file(resolve, reject));
    into.set(item.fullPath.slice(1), file);
  } else {
    const reader = (item as FileSystemDirectoryEntry).createReader();
    // A folder's entries come in batches, and then an empty one.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (batch.length === 0) break;
      await Promise.all(batch.map((entry) => gather(entry, into)));
    }
  }
}

/** Opens the browser's file dialog, and calls `open` unless it is cancelled. */
export function pickFiles(open: (files: FileSet) => Promise<void> | void, multiple = true): void {
  const input = el('input');
  input.type = 'file';
  input.multiple = multiple;
  input.addEventListener('change', () => {
    const files: FileSet = new Map([...(input.files ?? [])].map((file) => [file.name, file]));
    Promise.resolve(open(files)).catch(showError);
  });
  input.click();
}

const address = (relative: string, base = 'file:///'): string =>
  new URL(relative.normalize().split('/').map(encodeURIComponent).join('/'), base).href;

/** Finds the files under a folder, whose path is relative to the folder of `from`. They get their paths within it. */
export function findFolder(files: FileSet, from: string, path: string): FileSet {
  const folder = address(path.replace(/\/*$/, '/'), address(from));
  const inside = [...files].filter(([key]) => address(key).startsWith(folder));
  return new Map(inside.map(([key, file]) => [decodeURIComponent(address(key).slice(folder.length)), file]));
}

/**
 * Finds the file at a path relative to the folder of `from`. Files that were picked one by one have lost their folders, so a name
 * alone will do where only one file has it.
 */
export function findFile(files: FileSet, from: string, path: string): File | undefined {
  const wanted = address(path, address(from));
  const exact = [...files].find(([key]) => address(key) === wanted);
  const name = path.split('/').at(-1)?.normalize();
  const named = [...files.values()].filter((file) => file.name.normalize() === name);
  return exact?.[1] ?? (named.length === 1 ? named[0] : undefined);
}

export const bytesOf = async (file: Blob): Promise<Uint8Array<ArrayBuffer>> => new Uint8Array(await file.arrayBuffer());

export const textOf = (bytes: Uint8Array | undefined): string | undefined => bytes && new TextDecoder().decode(bytes);

export const sameBytes = (a?: Uint8Array, b?: Uint8Array): boolean => (a && b ? indexedDB.cmp(a, b) === 0 : a === b);

export function download(name: string, content: Uint8Array | string): void {
  const link = el('a');
  link.href = URL.createObjectURL(new Blob([content.slice()]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
