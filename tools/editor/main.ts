import { onFilesDropped } from '../ui/files.js';
import { showError } from '../ui/notices.js';
import { App } from './app.js';
import { DroppedHome } from './home/dropped-home.js';
import { ServedHome } from './home/served-home.js';

async function start(): Promise<void> {
  const app = new App();
  // For the browser's console.
  Object.assign(window, { app });
  document.querySelector('#no-server')?.remove();
  document.querySelector('#choose')?.addEventListener('click', () => app.chooseFiles());
  onFilesDropped((files) => app.drop(files));
  const home = (await ServedHome.find()) ?? (await DroppedHome.last());
  if (home) await app.open(home);
}

start().catch(showError);
