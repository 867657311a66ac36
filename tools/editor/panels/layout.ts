import { effect } from '@preact/signals-core';
import { el } from '../../ui/dom.js';
import { bindKeys, createActions } from '../actions.js';
import type { Editor } from '../editor.js';
import type { Project } from '../project/project.js';
import { isDirty } from '../project/save-state.js';
import type { Tool } from '../tools/tool.js';
import { type Action, actionButton, icon, live, releaseFocusIn } from './controls.js';
import { createHelp } from './help.js';
import { Inspector } from './inspector.js';
import { Outliner } from './outliner.js';
import { createStatusBar } from './status-bar.js';
import { createViewControls } from './view-controls.js';

const WALK_HINT =
  'O switches occlusion on and off. What you break or place is kept in the level. P goes back to editing.';
const ENTITY_HINT = ' Entities are green while awake, and purple while asleep.';

function createTitle(project: Project, inspector: Inspector, signal: AbortSignal): HTMLElement {
  const logo = Object.assign(el('img'), { src: document.querySelector<HTMLLinkElement>('[rel=icon]')?.href, alt: '' });
  const name = Object.assign(el('h1', '', project.name), { title: project.folder.levelFile });
  addEventListener('beforeunload', (event) => inspector.refusedText && event.preventDefault(), { signal });
  const state = live('div', '', () => {
    const status = inspector.refusedText && !isDirty(project.status) ? 'Unsaved changes' : project.status;
    document.title = `${isDirty(status) ? '• ' : ''}${project.name} – voxleaf`;
    return [name, el('small', isDirty(status) ? 'unsaved' : 'muted', status)];
  });
  return el('div', 'title', logo, state);
}

/** Builds the panels around an editor's viewport, and binds its keys. */
export function createLayout(editor: Editor, openFiles: () => void, startLevel: () => unknown): HTMLElement {
  const { workspace, toolbox, router, document, viewport } = editor;
  const actions = createActions(editor);
  const outliner = new Outliner(workspace);
  const inspector = new Inspector(workspace, [
    actions.keep,
    actions.texture,
    actions.turn,
    actions.duplicate,
    actions.copy,
    actions.paste,
    actions.remove,
  ]);
  const own = {
    new: { label: 'New', keys: ['ctrl+m'], run: startLevel },
    open: { label: 'Open', keys: ['ctrl+o'], run: openFiles, whileTyping: true },
    search: { label: 'Search', keys: ['/'], run: () => outliner.search.select() },
    rename: { label: 'Rename', keys: ['f2'], run: () => inspector.rename() },
    help: { label: 'Help', keys: ['?', 'f1'], run: (): void => help.showModal() },
  };
  const choose = (tool: Tool): Action => ({
    label: tool.label,
    keys: [tool.key],
    run: () => toolbox.activate(tool),
    isOn: () => toolbox.tool === tool,
  });
  const all = [...Object.values(toolbox.groups).flat().map(choose), ...Object.values({ ...actions, ...own })];
  const help = createHelp(all);
  bindKeys(editor, all);

  const tools = Object.entries(toolbox.groups).flatMap(([title, group]) => [
    el('h3', '', title),
    ...group.map((tool) => actionButton(choose(tool), 'tool', icon(tool.icon))),
  ]);
  const buttons = (...list: Action[]): HTMLElement[] => list.map((action) => actionButton(action));
  const [undo, redo, walk] = buttons(actions.undo, actions.redo, actions.walk);
  const top = el(
    'header',
    'top',
    createTitle(editor.project, inspector, editor.lifetime.signal),
    el('div', 'files', ...buttons(own.new, own.open, actions.save), undo, redo),
    el('div', 'views', ...buttons(actions.orbit, actions.plan, actions.inside)),
    el(
      'div',
      'results',
      walk,
      actionButton(actions.exportVox),
      actionButton(actions.export, 'primary'),
      actionButton(own.help),
    ),
  );
  viewport.append(
    createViewControls(
      workspace,
      toolbox,
      buttons(actions.leaves, actions.heat, actions.doors, actions.props, actions.reveal),
      buttons(actions.downstairs, actions.upstairs),
    ),
  );
  const side = el('aside', 'side', outliner.element, inspector.element);
  const status = createStatusBar(workspace, router, () =>
    editor.walk ? WALK_HINT + (document.file.entities ? ENTITY_HINT : '') : toolbox.tool.hint(),
  );
  const layout = el('div', 'editor', top, el('nav', 'tools', ...tools), viewport, side, status, help);
  releaseFocusIn(layout);
  effect(() => {
    undo.title = `Undo: ${document.done.at(-1)?.label ?? 'nothing'} (${undo.lastChild!.textContent})`;
    redo.title = `Redo: ${document.undone.at(-1)?.label ?? 'nothing'} (${redo.lastChild!.textContent})`;
    layout.classList.toggle('walking', !!editor.walk);
    layout.classList.toggle('aiming', !toolbox.tool.showsHandles);
    walk.querySelector('span')!.textContent = editor.walk ? 'Back to editing' : 'Walk';
  });
  return layout;
}
