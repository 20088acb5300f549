const NAMES = ['DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR'];

/** All that a window needs from the real environment. */
export const DISPLAY_ENVIRONMENT = Object.fromEntries(
  NAMES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
);
