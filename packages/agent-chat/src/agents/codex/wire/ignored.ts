// The notifications that Parley leaves out on purpose. Any other that it does not read counts as an unknown line.

export const IGNORED_NOTIFICATIONS: ReadonlySet<string> = new Set(
  [
    // Told again by an answer, or by a notification that Parley reads.
    `thread/started thread/status/changed thread/settings/updated thread/compacted turn/diff/updated hook/started
     item/fileChange/outputDelta item/fileChange/patchUpdated item/commandExecution/terminalInteraction
     rawResponse/completed modelProvider/authRecoveryStarted modelProvider/authRecoveryCompleted`,
    // Parley keeps its own list of chats, with their titles and queues.
    `thread/readState/changed thread/archived thread/unarchived thread/deleted thread/reverted thread/name/updated
     thread/section/changed thread/attachment/updated thread/queue/changed thread/project/updated project/changed`,
    // Parley reads these when the agent starts.
    `skills/changed account/updated`,
    // The user reviews every request, so Codex's own reviewer is off.
    `item/autoApprovalReview/started item/autoApprovalReview/completed autoApprovalReview/strictReviewRequired`,
    // For the authors of clients, or for OpenAI's own apps.
    `deprecationNotice model/verification model/safetyBuffering/updated turn/moderationMetadata app/list/updated
     remoteControl/status/changed thread/goal/updated thread/goal/cleared thread/prediction/updated`,
    // They follow calls that Parley never makes.
    `thread/environment/connected thread/environment/disconnected thread/sample/textDelta thread/search/partial
     command/exec/outputDelta process/outputDelta process/exited fs/changed account/login/completed
     account/gatewayOAuth/changed mcpServer/oauthLogin/completed mcpServer/event/stream/notification
     externalAgentConfig/import/progress externalAgentConfig/import/completed fuzzyFileSearch/sessionUpdated
     fuzzyFileSearch/sessionCompleted thread/realtime/started thread/realtime/itemAdded thread/realtime/item/started
     thread/realtime/item/transcript/delta thread/realtime/item/completed thread/realtime/transcript/delta
     thread/realtime/transcript/done thread/realtime/outputAudio/delta thread/realtime/sdp thread/realtime/error
     thread/realtime/closed`,
    // Parley does not run on Windows.
    `windows/worldWritableWarning windowsSandbox/setupCompleted`,
  ].flatMap((names) => names.split(/\s+/)),
);
