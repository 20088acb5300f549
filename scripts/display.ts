export const isRoot = process.getuid?.() === 0;

export const isHeadless =
  process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

/** Chromium refuses to start its sandbox as root. */
export const sandboxArguments: readonly string[] = isRoot ? ['--no-sandbox'] : [];
