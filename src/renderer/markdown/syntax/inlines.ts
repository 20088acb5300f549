export interface Text {
  readonly type: 'text';
  text: string;
}

export type Inline =
  | Text
  | { readonly type: 'code'; readonly text: string }
  /** The text has its delimiters. */
  | { readonly type: 'maths'; readonly text: string }
  | { readonly type: 'break' }
  | { readonly type: 'strong' | 'em' | 'del'; readonly children: readonly Inline[] }
  | { readonly type: 'link'; readonly href: string; readonly children: readonly Inline[] }
  | { readonly type: 'image'; readonly href: string; readonly text: string };

/** Joins neighbouring texts, so that a word or a path is in one node. */
export function joined(nodes: readonly Inline[]): Inline[] {
  const result: Inline[] = [];
  for (const node of nodes) {
    const last = result.at(-1);
    if (node.type !== 'text') result.push(node);
    else if (last?.type === 'text') last.text += node.text;
    else if (node.text !== '') result.push({ ...node });
  }
  return result;
}
