// Part of a row has no source of its own, so its Markdown is written from the few elements that replies are drawn with.
// Words are left as they are shown: escaping would turn a copied `snake_case` or `a*b` into something else.

import { fenced } from '@parley/agent-chat';
import code from '../../code/code.module.css';
import { isSelected, leavesOf, selectedText } from './leaves.ts';

const CODE = '[data-lines], [data-code]';
const MARKS: Record<string, string> = { STRONG: '**', EM: '*', DEL: '~~' };
const HEADINGS: Record<string, string> = { H3: '#', H4: '##', H5: '###', H6: '####' };
const DELIMITERS: Record<string, string> = { left: ':--', center: ':-:', right: '--:' };

/** The selected part of an element. Marks are written for what is inside `root`, not for `root` or what is around it. */
export function drawnMarkdown(root: Element, range: Range): string {
  const writer = new Writer(root, range);
  const [lines, formula] = [root.closest(CODE), root.closest<HTMLElement>('[data-tex]')];
  if (lines) return writer.codeLines(lines);
  if (formula) return formula.dataset.tex ?? '';
  const table = root.closest('td, th') ? null : root.closest('table');
  return table ? writer.table(table) : writer.contentOf(root);
}

const isBlock = (node: Node): boolean =>
  node instanceof Element && !/^(inline|contents)/.test(getComputedStyle(node).display);

/** Marks next to a space would not count as marks. */
function marked(text: string, open: string, close = open): string {
  const core = text.trim();
  return core ? text.replace(core, () => open + core + close) : text;
}

function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, padding] = ['`'.repeat(longest + 1), /^`|`$/.test(text) ? ' ' : ''];
  return fence + padding + text + padding + fence;
}

function linked(label: string, href: string): string {
  if (href === label || href === `mailto:${label}`) return label;
  return marked(label, '[', `](${/[\s()]/.test(href) ? `<${href}>` : href})`);
}

function listItem(item: HTMLLIElement, content: string): string {
  const marker = item.parentElement instanceof HTMLOListElement ? `${item.value}. ` : '- ';
  const indent = ' '.repeat(marker.length);
  const task = item.querySelector<HTMLInputElement>(':scope > input');
  const opener = item.dataset.inherited ? indent : marker + (task ? `[${task.checked ? 'x' : ' '}] ` : '');
  return opener + content.replace(/\n(?=.)/g, `\n${indent}`);
}

const tableRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

class Writer {
  readonly #range: Range;
  /** The selected leaves, and all that holds one. */
  readonly #selected = new Set<Node>();

  constructor(root: Element, range: Range) {
    this.#range = range;
    for (const leaf of leavesOf(root).filter((each) => isSelected(each, range)))
      for (let node: Node | null = leaf; node && !this.#selected.has(node); node = node.parentNode)
        this.#selected.add(node);
  }

  contentOf(element: Element): string {
    let [text, followsBlock] = ['', false];
    for (const child of element.childNodes) {
      const own = this.#write(child);
      if (own === '') continue;
      const isTight =
        child.nodeName === 'LI' || (element.nodeName === 'LI' && /^[OU]L$/.test(child.nodeName));
      if (text !== '' && (followsBlock || isBlock(child))) text += isTight ? '\n' : '\n\n';
      text += own;
      followsBlock = isBlock(child);
    }
    return text;
  }

  codeLines(block: Element): string {
    const lines = [...block.querySelectorAll<HTMLElement>(`.${code.line}`)];
    const isHeld = (line: Element): boolean => this.#selected.has(line);
    return lines
      .slice(lines.findIndex(isHeld), lines.findLastIndex(isHeld) + 1)
      .map((line, index) => (index === 0 || line.dataset.continues ? '' : '\n') + this.#plainText(line))
      .join('');
  }

  /** It always has its heading, without which it would not be a table. */
  table(table: HTMLTableElement): string {
    const [heading, ...rows] = table.rows;
    const cell = (text: string): string => text.replaceAll('|', '\\|').replaceAll('\n', '<br>');
    const names = [...(heading?.cells ?? [])];
    return [
      names.map((name) => {
        const whole = new Range();
        whole.selectNodeContents(name);
        return cell(drawnMarkdown(name, whole));
      }),
      names.map(({ style }) => DELIMITERS[style.textAlign] ?? '---'),
      ...rows
        .filter((row) => this.#selected.has(row))
        .map(({ cells }) => [...cells].map((each) => cell(this.contentOf(each)))),
    ]
      .map(tableRow)
      .join('\n');
  }

  #plainText(element: Element): string {
    return leavesOf(element)
      .map((leaf) =>
        leaf instanceof Text && this.#selected.has(leaf) ? selectedText(leaf, this.#range) : '',
      )
      .join('');
  }

  #write(node: Node): string {
    if (node.nodeName === 'BR') return this.#range.intersectsNode(node) ? '\n' : '';
    if (!this.#selected.has(node)) return '';
    if (node instanceof Text) return selectedText(node, this.#range);
    if (!(node instanceof HTMLElement)) return '';

    const { nodeName: name, dataset } = node;
    if (dataset.tex) return dataset.tex;
    if (node.matches(CODE))
      return fenced(this.codeLines(node), node.closest<HTMLElement>('[data-info]')?.dataset.info);
    if (node instanceof HTMLTableElement) return this.table(node);
    if (name === 'HR') return '---';
    if (name === 'CODE') return codeSpan(this.#plainText(node));
    if ('alertTitle' in dataset) return '';

    const content = this.contentOf(node);
    if (dataset.href) return linked(content, dataset.href);
    if (node instanceof HTMLLIElement) return listItem(node, content);
    if (name === 'BLOCKQUOTE') {
      const alert = dataset.alert && !dataset.inherited ? `[!${dataset.alert.toUpperCase()}]\n` : '';
      return (alert + content).replace(/^(?=.)/gm, ' ').replace(/^/gm, '>');
    }
    return HEADINGS[name] ? `${HEADINGS[name]} ${content}` : marked(content, MARKS[name] ?? '');
  }
}
