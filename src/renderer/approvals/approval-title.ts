import type { ApprovalRequest } from '@parley/agent-chat';
import { reveal } from '../code/invisible.ts';
import { describeEdit } from '../tools/describe-call.ts';
import { relativeTo } from '../ui/format.ts';

export const leavesSandbox = ({ detail, moreDetails = [] }: ApprovalRequest): boolean =>
  [detail, ...moreDetails].some((each) => each.type === 'command' && each.leavesSandbox);

export const approvalTitle = (request: ApprovalRequest, folder: string): string =>
  reveal(rawTitle(request, folder)).replaceAll('\n', '⟨U+000A⟩');

function rawTitle(request: ApprovalRequest, folder: string): string {
  const { detail, moreDetails = [], toolName } = request;
  const where = leavesSandbox(request) ? ' outside the sandbox' : '';
  const all = [detail, ...moreDetails];
  if (all.length > 1)
    return all.every(({ type }) => type === 'edit')
      ? `Change ${all.length} files?`
      : `Allow these ${all.length} actions${where}?`;
  switch (detail.type) {
    case 'command':
      return `Run this command${where}?`;
    case 'edit': {
      const {
        verbs: [, , verb],
        subject,
      } = describeEdit(detail, folder);
      return `${verb} ${subject}?`;
    }
    case 'read':
      return `Read ${relativeTo(folder, detail.path)}?`;
    case 'fetch':
      return 'Fetch this page?';
    case 'questions':
      return detail.questions.length === 1 ? 'A question for you' : 'Questions for you';
    case 'proposal':
      return 'Go ahead with this plan?';
    case 'mcp':
      return `Use ${detail.tool} from the MCP server ${detail.server}?`;
    case 'skill':
      return `Use the skill ${detail.name}?`;
    case 'search':
      return detail.scope === 'web' ? 'Search the web?' : 'Search these files?';
    case 'subagent':
    case 'plan':
    case 'generic':
      return `Use ${toolName}?`;
  }
}
