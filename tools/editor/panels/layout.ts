import { el } from '../../ui/dom.js';
import { type Action, bindKeys, createActions } from '../actions.js';
import type { Editor } from '../editor.js';
import { actionButton, icon, releaseFocusIn } from './controls.js';
import { createHelp } from './help.js';
import { Inspector } from './inspector.js';
import { Outliner } from './outliner.js';
import { createStatusBar } from './status-bar.js';
import { createViewControls } from './view-controls.js';

function toolBox(editor: Editor): { element: HTMLElement; actions: Action[] } {
  const actions: Action[] = [];
  const groups = Object.entries(editor.tools).flatMap(([title, tools]) => [
    el('h3', '', title),
    ...tools.map((tool) => {
      const action = {
        label: tool.label,
        keys: [tool.key],
        run: () => editor.takeTool(tool),
        isOn: () => editor.tool === tool,
      };
      const element = actionButton(action, editor.watches, 'tool');
      element.prepend(icon(tool.icon));
      actions.push(action);
      return element;
    }),
  ]);
  return { element: el('nav', 'tools', ...groups), actions };
}

function title({ project, watches }: Editor): HTMLElement {
  const state = el('small');
  watches.add(
    () => [project.isDirty, project.status],
    (isDirty, status) => {
      state.textContent = status;
      state.className = isDirty ? 'unsaved' : 'muted';
      document.title = `${isDirty ? '• ' : ''}${project.name} – voxleaf`;
    },
  );
  const logo = Object.assign(el('img'), { src: document.querySelector<HTMLLinkElement>('[rel=icon]')?.href, alt: '' });
  return el(
    'div',
    'title',
    logo,
    el('div', '', Object.assign(el('h1', '', project.name), { title: project.home.levelFile }), state),
  );
}

/** The page around an editor's picture. */
export function createLayout(editor: Editor, openFiles: () => void): HTMLElement {
  const { watches, document, viewport } = editor;
  const actions = createActions(editor);
  const tools = toolBox(editor);
  const [outliner, inspector] = [new Outliner(editor), new Inspector(editor, actions)];
  const own = {
    open: { label: 'Open', keys: ['ctrl+o'], run: openFiles },
    search: { label: 'Search', keys: ['/'], run: () => outliner.search.select() },
    rename: { label: 'Rename', keys: ['f2'], run: () => inspector.rename() },
    help: { label: 'Help', keys: ['?', 'f1'], run: (): void => help.showModal() },
  };
  const all = [...tools.actions, ...Object.values(actions), ...Object.values(own)];
  const help = createHelp(all);
  bindKeys(editor, all);

  const buttons = (className: string, ...list: Action[]): HTMLElement =>
    el('div', className, ...list.map((action) => actionButton(action, watches)));
  const [undo, redo] = [actions.undo, actions.redo].map((action) => actionButton(action, watches));
  const walk = actionButton(actions.walk, watches);
  const top = el(
    'header',
    'top',
    title(editor),
    el('div', 'files', buttons('files', own.open, actions.save), undo, redo),
    buttons('views', actions.orbit, actions.plan, actions.inside),
    el('div', 'results', walk, actionButton(actions.export, watches, 'primary'), actionButton(own.help, watches)),
  );
  viewport.append(createViewControls(editor, actions));
  const side = el('aside', 'side', outliner.element, inspector.element);
  const layout = el('div', 'editor', top, tools.element, viewport, side, createStatusBar(editor), help);
  releaseFocusIn(layout);
  watches.add(
    () => [document.undoLabel ?? 'nothing', document.redoLabel ?? 'nothing'],
    (done, undone) => {
      undo.title = `Undo: ${done} (${undo.lastChild!.textContent})`;
      redo.title = `Redo: ${undone} (${redo.lastChild!.textContent})`;
    },
  );
  watches.add(
    () => [!!editor.walk, editor.tool],
    (isWalking, tool) => {
      layout.classList.toggle('walking', isWalking);
      layout.classList.toggle('aiming', !tool.showsHandles);
      walk.querySelector('span')!.textContent = isWalking ? 'Back to editing' : 'Walk';
    },
  );
  return layout;
}
