/** Each value that `--option value` or `--option=value` gives, in order. */
export const valuesOfOption = (option: string, args: readonly string[]): string[] =>
  args.flatMap((argument, index) => {
    if (argument === option) return args[index + 1] ?? [];
    return argument.startsWith(`${option}=`) ? argument.slice(option.length + 1) : [];
  });
