import { createContext, type ReactNode, use } from 'react';
import { isWebLink } from '../../preload/links.ts';
import { useChat } from '../chat/context.ts';
import { fileActions, webLinkActions } from '../chat/link-actions.ts';
import { type FileTarget, fileTarget, lineBeside, type Mention, mentionsIn } from './file-target.ts';
import { useExisting } from './use-existing.ts';

/** A path in a link's text is not a second link. */
const IsInLink = createContext(false);

/** A web link opens in the browser, and a file that exists in the editor. Any other link is only its text. */
export function Link({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const label = <IsInLink value>{children}</IsInLink>;
  if (isWebLink(href))
    return (
      <a href={href} title={href} draggable={false} data-href={href} {...webLinkActions(href)}>
        {label}
      </a>
    );
  const target = fileTarget(href);
  return (
    <span title={href} data-href={href}>
      {target ? <IfFile target={target}>{label}</IfFile> : label}
    </span>
  );
}

/** Inline code, which is a link if it names a file. */
export function CodeSpan({ text }: { text: string }): ReactNode {
  const target = use(IsInLink) ? null : fileTarget(text);
  const code = <code>{text}</code>;
  return target ? <IfFile target={target}>{code}</IfFile> : code;
}

/** Prose in which each path of a file is a link. */
export function withFileLinks(text: string, key: number): ReactNode {
  const mentions = mentionsIn(text);
  return mentions.length > 0 ? <Mentions key={key} text={text} mentions={mentions} /> : text;
}

function Mentions({ text, mentions }: { text: string; mentions: readonly Mention[] }): ReactNode {
  const paths = useExisting(mentions);
  if (use(IsInLink)) return text;
  const parts: ReactNode[] = [];
  let done = 0;
  for (const [index, { start, end, line }] of mentions.entries()) {
    const path = paths[index];
    if (!path || start < done) continue;
    parts.push(
      text.slice(done, start),
      <FileLink key={start} path={path} line={line}>
        {text.slice(start, end)}
      </FileLink>,
    );
    done = end;
  }
  return [...parts, text.slice(done)];
}

function IfFile({ target, children }: { target: FileTarget; children: ReactNode }): ReactNode {
  const [path] = useExisting([target]);
  if (!path) return children;
  return (
    <FileLink path={path} line={target.line}>
      {children}
    </FileLink>
  );
}

function FileLink({
  path,
  line,
  children,
}: {
  path: string;
  line: number | null;
  children: ReactNode;
}): ReactNode {
  const { id: chatID } = useChat();
  const actions = fileActions((link) => ({ chatID, path, line: line ?? lineAround(link) }));
  return (
    <a href={`./${encodeURI(path.toWellFormed())}`} title={path} draggable={false} {...actions}>
      {children}
    </a>
  );
}

/** "`a.ts` (line 12)" spans several tokens, so the words around a link are read from the page. */
function lineAround(link: Element): number | null {
  const block = link.closest('p, li, td, th, div') ?? link;
  const [before, after] = [new Range(), new Range()];
  for (const range of [before, after]) range.selectNodeContents(block);
  before.setEndBefore(link);
  after.setStartAfter(link);
  return fileTarget(link.textContent)?.line ?? lineBeside(String(before), String(after));
}
