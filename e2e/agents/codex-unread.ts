// What Codex can send and Parley leaves out on purpose. Whole notifications are in the adapter's wire/ignored.ts.

export const UNREAD = {
  /** Parley keeps its own ids and times. */
  common: /\.(id|threadId|turnId|emittedAtMs|startedAtMs|completedAtMs|durationMs)$/,
  names: [
    // Requests that come only to a client which offers them, or uses the old protocol. They are declined, with a notice.
    `account/chatgptAuthTokens/refresh attestation/generate item/tool/call applyPatchApproval execCommandApproval`,
    // Items of a client's own tools. They would get a plain card.
    `dynamicToolCall functionCallOutput`,
    // Forms, links and challenges from an MCP server are declined, with a notice.
    `mcpServer/elicitation/request.challenge mcpServer/elicitation/request.description
     mcpServer/elicitation/request.elicitationId mcpServer/elicitation/request.mode mcpServer/elicitation/request.title
     mcpServer/elicitation/request.url requestedSchema.$schema requestedSchema.required requestedSchema.type`,
    // Parley never saves a rule for all projects, and its answers work whichever are listed.
    `item/commandExecution/requestApproval.availableDecisions
     item/commandExecution/requestApproval.proposedExecpolicyAmendment
     item/commandExecution/requestApproval.proposedNetworkPolicyAmendments`,
    // A question always waits for the user, who can always answer in their own words.
    `item/tool/requestUserInput.autoResolutionMs item/tool/requestUserInput.isBlocking questions.header questions.isOther`,
    // There is one environment, the user's machine.
    `item/commandExecution/requestApproval.environmentId item/permissions/requestApproval.environmentId
     mcpServer/elicitation/request.environmentId mcpServer/startupStatus/updated.environmentId mcpToolCall.environmentId`,
    // Said again by a field or a message that Parley reads.
    `commandActions.command commandActions.name item/commandExecution/requestApproval.commandActions configWarning.range
     enteredReviewMode.review exitedReviewMode.review error.misalignment mcpServer/startupStatus/updated.failureReason
     last.reasoningOutputTokens total.reasoningOutputTokens item/completed.contentTokenCount turn.items turn.itemsView
     collabAgentToolCall.senderThreadId webSearch.action`,
    // Codex's own bookkeeping.
    `item/commandExecution/requestApproval.approvalId item/reasoning/summaryPartAdded.summaryIndex
     item/reasoning/summaryTextDelta.summaryIndex item/reasoning/textDelta.contentIndex commandExecution.pluginId
     commandExecution.processId commandExecution.scriptPath commandExecution.source mcpToolCall.pluginId
     turn.clientTurnId turn.completedAt turn.rootTurnId turn.startedAt run.completedAt run.displayOrder
     run.executionMode run.handlerType run.scope run.source run.startedAt result._meta hookPrompt.fragments
     rateLimits.normalModelSlug imageGeneration.fileId imageGeneration.generationId`,
    // For OpenAI's own apps.
    `agentMessage.delivery agentMessage.memoryCitation agentMessage.moderation agentMessage.phase
     mcpToolCall.appContext mcpToolCall.mcpAppResourceUri mcpToolCall.mcpAppUi`,
    // More detail than a card, a notice or the status bar shows.
    `collabAgentToolCall.model collabAgentToolCall.reasoningEffort subAgentActivity.model subAgentActivity.reasoningEffort
     commandExecution.cwd item/permissions/requestApproval.cwd networkApprovalContext.protocol mcpToolCall.readOnlyHint
     result.structuredContent webSearch.results turn/plan/updated.explanation model/rerouted.reason run.sourcePath
     run.statusMessage credits.balance rateLimits.individualLimit rateLimits.planType imageGeneration.failure
     imageGeneration.imageMetadata imageGeneration.inputImages imageGeneration.result imageGeneration.transparentBackground`,
    // An attachment of a turn made in the terminal shows only as its type.
    `content.detail content.fileId content.name content.path content.text_elements content.url`,
  ].flatMap((names) => names.split(/\s+/)),
};
