/** Whether `path` is `folder` or is inside it. It compares text only, so resolve links and `..` first. */
export const isWithin = (folder: string, path: string): boolean =>
  `${path}/`.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
