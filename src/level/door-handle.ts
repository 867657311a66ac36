import type { Door } from '../pack/content.js';

export type DoorOptions = Omit<Door, 'color'> & Partial<Pick<Door, 'color'>>;

/** What a handle needs of its level. */
export interface DoorOwner {
  doorsNamed(name: string): readonly Door[];
  replaceDoors(name: string, doors: readonly Door[]): void;
  isDoorOpen(name: string): boolean;
  setDoor(name: string, open: boolean): void;
}

/** Opens, changes and removes one door of a level, whether it was baked or added. */
export class DoorHandle {
  /** @internal */
  constructor(
    private readonly level: DoorOwner,
    readonly name: string,
  ) {}

  get open(): boolean {
    return this.level.isDoorOpen(this.name);
  }

  set open(open: boolean) {
    this.level.setDoor(this.name, open);
  }

  /** Moves the door, or changes how it looks. It stays open or closed. */
  set(changes: Partial<Omit<Door, 'name' | 'open'>>): void {
    const { level, name } = this;
    level.replaceDoors(
      name,
      level.doorsNamed(name).map((door) => ({ ...door, ...changes, name })),
    );
  }

  remove(): void {
    this.level.replaceDoors(this.name, []);
  }
}
