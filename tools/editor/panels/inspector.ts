import { effect } from '@preact/signals-core';
import { boxSize } from 'voxleaf';
import { el, formatCount } from '../../ui/dom.js';
import { notify } from '../../ui/notices.js';
import { type Fields, NOUNS, type Selection, boxOfSelection } from '../model/items.js';
import { observe, watch } from '../signals.js';
import type { Workspace } from '../workspace.js';
import { type Action, actionButton, labelled, live } from './controls.js';
import { createWidget } from './fields.js';
import { FORMS, type Field, resolvedFields } from './forms.js';
import { createReport } from './reports.js';

function titleOf({ kind }: Selection): string {
  if (kind === 'leaves' || kind === 'automatic') return kind === 'leaves' ? 'Authored leaf' : 'Automatic leaf';
  return NOUNS[kind].replace(/^./, (first) => first.toUpperCase());
}

function noteOn({ document, selectedBox }: Workspace): string {
  const { selection, file, bounds } = document;
  const size = `${boxSize(selectedBox ?? bounds)
    .map(formatCount)
    .join(' × ')} voxels`;
  if (selection.kind === 'automatic') return `${size}. Any change makes it yours, and then every rebake keeps it.`;
  if (boxOfSelection(document.state)) return size;
  if (selection.kind === 'several') return `${selection.items.length} things. Drag the ring to move them together.`;
  if (selection.kind === 'start') return file.start?.position ? '' : 'Chosen by the bake, until you move it.';
  if (selection.kind === 'material') return selection.name;
  return selection.kind === 'level' ? [file.voxels, size].filter(Boolean).join(', ') : '';
}

/** The property panel. Its inputs stay in place while their values change, so that Tab goes on to the next. */
export class Inspector {
  readonly element: HTMLElement;
  /** JSON that was typed and refused. It stays in its field, so that it can be corrected. */
  refusedText: string | undefined;
  private readonly form = el('div', 'form');
  private readonly problem = Object.assign(el('p', 'problem'), { role: 'alert' });
  private fields: Field[] = [];
  private updaters: ((item: Fields) => void)[] = [];

  constructor(
    private readonly workspace: Workspace,
    actions: Action[],
  ) {
    observe(this, 'refusedText');
    const title = live('h2', '', () => [titleOf(workspace.document.selection)]);
    const note = live('p', 'muted', () => [noteOn(workspace)]);
    const buttons = el('div', 'buttons', ...actions.map((action) => actionButton(action)));
    this.element = el('section', 'inspector', title, note, this.form, this.problem, buttons, createReport(workspace));
    this.element.ariaLabel = 'Properties';
    watch(
      () => [JSON.stringify(workspace.document.selection)],
      () => {
        // The text leaves the panel with its entity, so the user gets it back in a notice.
        if (this.refusedText)
          notify(`This data was not applied. ${this.problem.textContent}: ${this.refusedText}`, 'warning');
        this.clearProblem();
      },
    );
    effect(() => this.show());
  }

  /** Puts the cursor in the name. */
  rename(): void {
    if (this.fields[0]?.path === 'name') this.form.querySelector('input')!.select();
  }

  private clearProblem(): void {
    this.problem.textContent = '';
    this.refusedText = undefined;
  }

  private show(): void {
    const fields = FORMS[this.workspace.document.selection.kind];
    if (fields !== this.fields) {
      this.fields = fields;
      this.updaters = [];
      this.form.replaceChildren(...fields.map((field) => this.createRow(field)));
    }
    const item = resolvedFields(this.workspace);
    for (const update of this.updaters) update(item);
  }

  private createRow(field: Field): HTMLElement {
    const { document } = this.workspace;
    const widget = createWidget(field, document);
    const row = labelled(field.label, el('span', 'inputs', ...widget.inputs));
    const [key, member] = field.path.split('.');
    const isJson = field.kind === 'json';
    this.updaters.push((item) => {
      row.hidden = !(field.isShown?.(item) ?? true);
      if (!row.hidden && !(isJson && this.refusedText)) widget.show(member ? (item[key] as Fields)[member] : item[key]);
    });
    const commit = async (): Promise<void> => {
      const read = widget.read();
      const value = field.kind !== 'part' ? read : read ? field.fresh!(this.workspace) : undefined;
      const label = `${key === 'name' ? 'Rename' : 'Change'} ${NOUNS[document.selection.kind]}`;
      await document.type(label, (old) => ({ [key]: member ? { ...(old[key] as Fields), [member]: value } : value }));
      if (isJson || !this.refusedText) this.clearProblem();
    };
    row.addEventListener('keydown', ({ key: pressed, target }) => {
      if (pressed !== 'Escape' || !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement))
        return;
      target.value = target.defaultValue;
      if (isJson) this.clearProblem();
    });
    row.addEventListener('change', ({ target }) => {
      const { value } = target as HTMLInputElement;
      const refuse = (error: Error): void => {
        this.problem.textContent = error.message;
        if (isJson) this.refusedText = value;
      };
      void commit()
        .catch(refuse)
        .then(() => this.show());
    });
    return row;
  }
}
