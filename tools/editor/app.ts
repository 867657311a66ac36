import { zipSync } from 'fflate';
import { type FileSet, bytesOf, findFolder, pickFiles } from '../ui/files.js';
import { clearNotices, notify, showError } from '../ui/notices.js';
import { splitPacks } from '../ui/open-files.js';
import { withProgress } from '../ui/progress.js';
import { Editor } from './editor.js';
import { JobQueue } from './job-queue.js';
import { DroppedFolder } from './project/dropped-folder.js';
import type { ProjectFolder } from './project/project-folder.js';
import { createLayout } from './panels/layout.js';
import { ASSET_FILE } from './session.js';

/** The files that a level can be made of. Other files in a dropped folder are ignored. */
const LEVEL_PART = /\.(json|schem|schematic|litematic|nbt|mcstructure|mca|mcc|dat|zip|jar|mcmeta|voxleaf)$/i;

/** The page, which opens levels and handles dropped files. The open level stays until the next one is ready. */
export class App {
  editor: Editor | undefined;
  private layout: HTMLElement | undefined;

  async open(folder: ProjectFolder): Promise<void> {
    clearNotices();
    const editor = await withProgress(`Opening ${folder.levelFile}`, (task) => Editor.open(folder, task));
    this.editor?.dispose();
    this.layout?.remove();
    this.editor = editor;
    this.layout = document.body.appendChild(
      createLayout(
        editor,
        () => this.chooseFiles(),
        () => this.startLevel(),
      ),
    );
    const { voxels, rooms } = editor.document.file;
    // A level that is built of rooms opens on its floor plan, in its own colours.
    editor.workspace.shows.leaves = !!voxels;
    if (!voxels) editor.workspace.setView('plan');
    if (!voxels && !rooms) await editor.toolbox.activate(editor.toolbox.groups.Build[0]);
    editor.workspace.reveal();
  }

  /** Opens a level. If it is broken, this shows why, and tries again whenever one of its files is saved. */
  async openWhenValid(folder: ProjectFolder): Promise<void> {
    const [opened, attempts] = [new AbortController(), new JobQueue()];
    const tryToOpen = async (): Promise<void> => {
      if (!this.editor) await this.open(folder).catch(showError);
      if (this.editor) opened.abort();
    };
    folder.watch((paths) => paths && void attempts.add(tryToOpen), opened.signal);
    await attempts.add(tryToOpen);
  }

  async startLevel(): Promise<void> {
    const folder = DroppedFolder.ofNewLevel();
    await this.open(folder);
    await folder.remember();
  }

  chooseFiles(): void {
    pickFiles((files) => this.withPacks(files, (rest) => this.openFiles(rest)));
  }

  /** The open level's voxel file is reloaded, and models and resource packs join it. Anything else is a level to open. */
  drop(files: FileSet): Promise<void> {
    return this.withPacks(files, (rest) => this.take(rest));
  }

  /** Hands on all but the resource packs, which then join the open level. A level file names its own packs. */
  private async withPacks(files: FileSet, take: (rest: FileSet) => Promise<void>): Promise<void> {
    const { packs, rest } = await splitPacks(files);
    if (packs.length === 0 || [...rest.keys()].some((path) => /\.level\.json$/i.test(path))) return take(files);
    if (rest.size > 0) await take(rest);
    if (!this.editor) throw new Error('That is a resource pack. Open a Minecraft build first, or drop both together.');
    const zips = await Promise.all(packs.map(async (name) => files.get(name) ?? zipFolder(files, name)));
    await withProgress('Adding resource packs', () => this.editor!.project.addResourcePacks(zips));
  }

  private async take(files: FileSet): Promise<void> {
    const { editor } = this;
    const paths = [...files.keys()];
    if (!editor || paths.length === 0) return this.openFiles(files);
    const { folder, document } = editor.project;
    if (
      folder instanceof DroppedFolder &&
      paths.length === 1 &&
      paths[0] === document.file.voxels?.replace(/^.*\//, '')
    ) {
      await folder.replace(document.file.voxels, files.get(paths[0])!);
      return editor.project.reload();
    }
    if (paths.some((path) => LEVEL_PART.test(path)) || !paths.some((path) => ASSET_FILE.test(path)))
      return this.openFiles(files);
    if (!paths.every((path) => /\.vox$/i.test(path))) return editor.addModels(files);
    notify(`What is ${paths[0]} for?`, 'warning', {
      'Open it as a level': () => void this.openFiles(files).catch(showError),
      'Add it as a prop': () => void editor.addModels(files).catch(showError),
    });
  }

  private async openFiles(files: FileSet): Promise<void> {
    const parts = [...files].filter(([path]) => files.size === 1 || LEVEL_PART.test(path) || ASSET_FILE.test(path));
    const folder = await DroppedFolder.of(new Map(parts));
    await this.open(folder);
    await folder.remember();
  }
}

async function zipFolder(files: FileSet, name: string): Promise<File> {
  const entries: Record<string, Uint8Array> = {};
  for (const [path, file] of findFolder(files, '', name)) entries[path] = await bytesOf(file);
  // A fixed date gives the same zip each time, which the level's folder then takes for the one that it has.
  return new File([zipSync(entries, { level: 0, mtime: '2000-01-02' }).slice()], `${name}.zip`);
}
