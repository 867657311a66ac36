/** The file beside the viewer's page that lists its levels. The first opens at once. */
export const SITE_FILE = 'voxleaf-site.json';

export interface SiteLevel {
  name: string;
  /** The address of the pack, relative to the page. */
  url: string;
  /** Under `voxleaf view`: the address of the store for the level's edits, and the pack's id. */
  edits?: { address: string; id: string };
}

/** `castle.level.json`, `castle.schem` and `castle.voxleaf` are all `castle`. A number is not an extension. */
export const levelName = (fileName: string): string => fileName.replace(/(\.level)?\.(?!\d+$)[^.]*$/i, '') || 'level';
