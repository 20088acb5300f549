// A text's blocks are a flat list of leaves, each of which names the lists and quotes around it. Any run of them can be drawn alone.
import type { Direction } from './direction.ts';

export type AlertKind = 'note' | 'tip' | 'important' | 'warning' | 'caution';

interface Quote {
  readonly type: 'quote';
  /** Its first line, up to where the content begins. */
  readonly opener: string;
  alert?: AlertKind;
  dir?: Direction;
}

interface List {
  readonly type: 'list';
  readonly isOrdered: boolean;
  readonly start: number;
  dir?: Direction;
}

export interface Item {
  readonly type: 'item';
  /** Its first line, up to where the content begins. */
  readonly opener: string;
  /** As written, such as `-` or `3.` */
  readonly marker: string;
  readonly number: number;
  /** Set for a task. */
  isChecked?: boolean;
  dir?: Direction;
}

export type Container = Quote | List | Item;

interface Placed {
  /** The containers around it, outermost first. */
  readonly path: readonly Container[];
  /** Where it begins in the text that was parsed. */
  readonly start: number;
  readonly dir?: Direction;
  /** It is a later part of a long paragraph or table. */
  readonly isContinued?: boolean;
}

export interface Paragraph extends Placed {
  readonly type: 'paragraph';
  readonly text: string;
}

interface Heading extends Placed {
  readonly type: 'heading';
  readonly level: number;
  readonly text: string;
}

export interface Code extends Placed {
  readonly type: 'code';
  /** What follows the opening fence. */
  readonly info: string;
  readonly text: string;
  readonly isLong: boolean;
  /** Set while it is still being written. `indent` is what comes before the code on each line. */
  readonly openFence?: { readonly marker: string; readonly indent: string };
}

interface Maths extends Placed {
  readonly type: 'maths';
  /** With its delimiters. */
  readonly text: string;
  readonly isOpen: boolean;
}

export interface Table extends Placed {
  readonly type: 'table';
  readonly header: string;
  readonly delimiters: string;
  readonly rows: readonly string[];
  /** Of a long table, each column's share of the width, which its parts must agree on. */
  readonly widths?: readonly number[];
}

interface Rule extends Placed {
  readonly type: 'rule';
}

export type Leaf = Paragraph | Heading | Code | Maths | Table | Rule;

/** What continues a line's containers on the next line. */
export const indentAfter = (opener: string): string => opener.replace(/[^>\s]/g, ' ');

export const languageOf = (info: string): string => /^[\w#+-]*/.exec(info)?.[0].toLowerCase() ?? '';

/** A diagram streams as code, and is one block from when its fence closes. */
export const isDiagram = ({ info, openFence }: Code): boolean => !openFence && languageOf(info) === 'mermaid';
