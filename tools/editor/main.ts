import { onFilesDropped } from '../ui/files.js';
import { showError } from '../ui/notices.js';
import { App } from './app.js';
import { DroppedFolder } from './project/dropped-folder.js';
import { ServedFolder } from './project/served-folder.js';

async function start(): Promise<void> {
  const app = new App();
  // For the browser's console.
  Object.assign(window, { app });
  document.querySelector('#no-server')?.remove();
  document.querySelector('#choose')?.addEventListener('click', () => app.chooseFiles());
  document.querySelector('#new')?.addEventListener('click', () => void app.startLevel().catch(showError));
  onFilesDropped((files) => app.drop(files));
  const folder = (await ServedFolder.find()) ?? (await DroppedFolder.last());
  if (folder) await app.openWhenValid(folder);
}

start().catch(showError);
