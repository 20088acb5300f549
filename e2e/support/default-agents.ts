// Each agent on the model that it picks by itself, with an MCP server named "charts".

import { join } from 'node:path';
import { claude, gemini, openCode, type TestedAgent, writeAtHome } from './agents.ts';
import { callInCodeMode, codexOnDefaultModel } from './codex-default-model.ts';
import { callTool, type Step } from './steps.ts';
import {
  addToClaudeState,
  addToCodexConfig,
  addToGeminiSettings,
  addToOpenCodeConfig,
} from './user-settings.ts';

export interface DefaultAgent extends TestedAgent {
  read(path: string): Step;
  create(path: string): Step;
  /** Calls the MCP server's tool. */
  drawChart(title: string): Step;
}

const charts = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] };

export const defaultClaude: DefaultAgent = {
  ...claude,
  install(scratch) {
    scratch.skipOnboarding();
    addToClaudeState(scratch, { mcpServers: { charts } });
  },
  read: (file_path) => callTool('Read', { file_path }),
  create: (file_path) => callTool('Write', { file_path, content: 'New\n' }),
  drawChart: (title) => callTool('mcp__charts__draw_chart', { title }),
};

export const defaultCodex: DefaultAgent = {
  ...codexOnDefaultModel,
  install(scratch) {
    codexOnDefaultModel.install(scratch);
    addToCodexConfig(scratch, {
      tables: `[mcp_servers.charts]\ncommand = "${charts.command}"\nargs = ${JSON.stringify(charts.args)}`,
    });
  },
  read: (path) => codexOnDefaultModel.run(`cat ${path}`),
  create: (path) =>
    callInCodeMode('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+New\n*** End Patch`),
  drawChart: (title) => callInCodeMode('mcp__charts__draw_chart', { title }),
};

export const defaultGemini: DefaultAgent = {
  ...gemini,
  install(scratch) {
    gemini.install(scratch);
    delete scratch.env.GEMINI_MODEL;
    addToGeminiSettings(scratch, { mcpServers: { charts } });
    writeAtHome(
      scratch,
      '.gemini/trustedFolders.json',
      JSON.stringify({ [scratch.project]: 'TRUST_FOLDER' }),
    );
  },
  read: (file_path) => callTool('read_file', { file_path }),
  create: (file_path) => callTool('write_file', { file_path, content: 'New\n' }),
  drawChart: (title) => callTool('mcp_charts_draw_chart', { title }),
};

/** It has no model of its own, and takes the one that its config names. */
export const defaultOpenCode: DefaultAgent = {
  ...openCode,
  install(scratch) {
    openCode.install(scratch);
    addToOpenCodeConfig(scratch, {
      mcp: { charts: { type: 'local', command: [charts.command, ...charts.args] } },
    });
  },
  read: (filePath) => callTool('read', { filePath }),
  create: (filePath) => callTool('write', { filePath, content: 'New\n' }),
  drawChart: (title) => callTool('charts_draw_chart', { title }),
};
