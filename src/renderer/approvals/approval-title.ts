import type { ApprovalRequest } from '@parley/agent-chat';
import { describeEdit } from '../tools/describe-call.ts';
import { relativeTo } from '../ui/format.ts';

export function approvalTitle(
  { detail, moreDetails = [], toolName }: ApprovalRequest,
  folder: string,
): string {
  if (moreDetails.length > 0) return `Change ${moreDetails.length + 1} files?`;
  switch (detail.type) {
    case 'command':
      return detail.leavesSandbox ? 'Run this command outside the sandbox?' : 'Run this command?';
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
