/** The file beside the viewer's page that lists its levels. The first opens at once. */
export const SITE_FILE = 'voxleaf-site.json';

export interface SiteLevel {
  name: string;
  /** Of the pack, from the page. */
  url: string;
}

/** `castle.level.json`, `castle.schem` and `castle.voxleaf` are all `castle`. */
export const levelName = (fileName: string): string => fileName.replace(/(\.level)?\.[^.]*$/i, '') || 'level';
