import { effect } from '@preact/signals-core';
import { boxSize } from 'voxleaf';
import { el, formatCount } from '../../ui/dom.js';
import type { Workspace } from '../workspace.js';
import { type Fields, NOUNS, type Selection } from '../model/items.js';
import { type Action, actionButton, labelled } from './controls.js';
import { createWidget } from './fields.js';
import { FORMS, type Field, resolvedFields } from './forms.js';
import { createLeafReport } from './leaf-report.js';
import { createLevelReport } from './level-report.js';

const TITLES: Record<Selection['kind'], string> = {
  leaves: 'Authored leaf',
  automatic: 'Automatic leaf',
  doors: 'Door',
  props: 'Prop',
  lights: 'Light',
  entities: 'Entity',
  material: 'Material',
  start: 'Start',
  level: 'Level',
};

function noteOn({ document, selectedBox }: Workspace): string {
  const { selection, file, source, bounds } = document;
  const size = boxSize(selectedBox ?? bounds)
    .map(formatCount)
    .join(' × ');
  if (selection.kind === 'automatic')
    return `${size} voxels. Any change makes it yours, and then every rebake keeps it.`;
  if (selection.kind === 'leaves' || selection.kind === 'doors') return `${size} voxels`;
  if (selection.kind === 'start') return file.start?.position ? '' : 'Chosen by the bake, until you move it.';
  if (selection.kind === 'material')
    return source.materials.some(({ name }) => name === selection.name) ? selection.name : '';
  return selection.kind === 'level' ? `${file.voxels}, ${size} voxels` : '';
}

/** The property panel. Its inputs stay in place while their values change, so that Tab goes on to the next. */
export class Inspector {
  readonly element: HTMLElement;
  private readonly form = el('div', 'form');
  private readonly problem = Object.assign(el('p', 'problem'), { role: 'alert' });
  private fields: Field[] = [];
  private shows: ((thing: Fields) => void)[] = [];

  constructor(
    private readonly workspace: Workspace,
    actions: Action[],
  ) {
    const [title, note] = [el('h2'), el('p', 'muted')];
    const buttons = el('div', 'buttons', ...actions.map((action) => actionButton(action)));
    const reports = [createLeafReport(workspace), createLevelReport(workspace)];
    this.element = el('section', 'inspector', title, note, this.form, this.problem, buttons, ...reports);
    this.element.ariaLabel = 'Properties';
    effect(() => {
      title.textContent = TITLES[workspace.document.selection.kind];
      note.textContent = noteOn(workspace);
      this.problem.textContent = '';
      this.show();
    });
  }

  /** Puts the cursor in the name. */
  rename(): void {
    this.show();
    if (this.fields[0].path === 'name') this.form.querySelector('input')!.select();
  }

  private show(): void {
    const fields = FORMS[this.workspace.document.selection.kind];
    if (fields !== this.fields) {
      this.fields = fields;
      this.shows = [];
      this.form.replaceChildren(...fields.map((field) => this.createRow(field)));
    }
    const thing = resolvedFields(this.workspace);
    for (const show of this.shows) show(thing);
  }

  private createRow(field: Field): HTMLElement {
    const widget = createWidget(field);
    const row = labelled(field.label, el('span', 'inputs', ...widget.inputs));
    const [key, member] = field.path.split('.');
    this.shows.push((thing) => {
      row.hidden = !(field.isShown?.(thing) ?? true);
      if (!row.hidden) widget.show(member ? (thing[key] as Fields)[member] : thing[key]);
    });
    const commit = async (): Promise<void> => {
      const { document } = this.workspace;
      const read = widget.read();
      const value = field.kind !== 'part' ? read : read ? field.fresh!(this.workspace) : undefined;
      const label = `${key === 'name' ? 'Rename' : 'Change'} ${NOUNS[document.selection.kind]}`;
      await document.type(label, (old) => ({ [key]: member ? { ...(old[key] as Fields), [member]: value } : value }));
      this.problem.textContent = '';
    };
    row.addEventListener('keydown', ({ key: pressed, target }) => {
      if (pressed === 'Escape' && target instanceof HTMLInputElement) target.value = target.defaultValue;
    });
    row.addEventListener('change', () => {
      commit().then(
        () => this.show(),
        (error: Error) => {
          this.problem.textContent = error.message;
          // Invalid JSON stays in its field, so that it can be corrected.
          if (field.kind !== 'json') this.show();
        },
      );
    });
    return row;
  }
}
