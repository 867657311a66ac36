import { effect } from '@preact/signals-core';
import { el } from '../../ui/dom.js';
import { bindKeys, createActions } from '../actions.js';
import type { Editor } from '../editor.js';
import type { Project } from '../home/project.js';
import type { Toolbox } from '../tools/toolbox.js';
import { type Action, actionButton, icon, releaseFocusIn } from './controls.js';
import { createHelp } from './help.js';
import { Inspector } from './inspector.js';
import { Outliner } from './outliner.js';
import { createStatusBar } from './status-bar.js';
import { createViewControls } from './view-controls.js';

function toolButtons(toolbox: Toolbox): { element: HTMLElement; actions: Action[] } {
  const actions: Action[] = [];
  const groups = Object.entries(toolbox.groups).flatMap(([title, tools]) => [
    el('h3', '', title),
    ...tools.map((tool) => {
      const action = {
        label: tool.label,
        keys: [tool.key],
        run: () => toolbox.take(tool),
        isOn: () => toolbox.tool === tool,
      };
      const element = actionButton(action, 'tool');
      element.prepend(icon(tool.icon));
      actions.push(action);
      return element;
    }),
  ]);
  return { element: el('nav', 'tools', ...groups), actions };
}

function title(project: Project): HTMLElement {
  const state = el('small');
  const show = (): void => {
    const { isDirty, status, name } = project;
    state.textContent = status;
    state.className = isDirty ? 'unsaved' : 'muted';
    document.title = `${isDirty ? '• ' : ''}${name} – voxleaf`;
  };
  project.on('status', show);
  show();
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
  const { workspace, toolbox, document, viewport } = editor;
  const actions = createActions(editor);
  const tools = toolButtons(toolbox);
  const outliner = new Outliner(workspace);
  const inspector = new Inspector(workspace, [actions.keep, actions.turn, actions.duplicate, actions.remove]);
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
    el('div', className, ...list.map((action) => actionButton(action)));
  const [undo, redo] = [actions.undo, actions.redo].map((action) => actionButton(action));
  const walk = actionButton(actions.walk);
  const top = el(
    'header',
    'top',
    title(editor.project),
    el('div', 'files', buttons('files', own.open, actions.save), undo, redo),
    buttons('views', actions.orbit, actions.plan, actions.inside),
    el('div', 'results', walk, actionButton(actions.export, 'primary'), actionButton(own.help)),
  );
  viewport.append(
    createViewControls(workspace, toolbox, [actions.leaves, actions.heat, actions.props, actions.reveal]),
  );
  const side = el('aside', 'side', outliner.element, inspector.element);
  const status = createStatusBar(workspace, toolbox, () => !!editor.walk);
  const layout = el('div', 'editor', top, tools.element, viewport, side, status, help);
  releaseFocusIn(layout);
  effect(() => {
    undo.title = `Undo: ${document.undoLabel ?? 'nothing'} (${undo.lastChild!.textContent})`;
    redo.title = `Redo: ${document.redoLabel ?? 'nothing'} (${redo.lastChild!.textContent})`;
  });
  effect(() => {
    layout.classList.toggle('walking', !!editor.walk);
    layout.classList.toggle('aiming', !toolbox.tool.showsHandles);
    walk.querySelector('span')!.textContent = editor.walk ? 'Back to editing' : 'Walk';
  });
  return layout;
}
