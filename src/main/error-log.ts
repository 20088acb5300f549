/** Returns a function that notes an error in the log file. The logger loads with the first, to keep it out of the launch. */
export function errorLog(path: string): (error: unknown) => void {
  async function write(error: unknown): Promise<void> {
    const { default: log } = await import('electron-log/node');
    log.transports.file.resolvePathFn = () => path;
    log.error(error);
  }
  // A failure to log must not be logged.
  return (error) => void write(error).catch(() => console.error(error));
}
