// What piw's own packages share, the public names included. It may change in any release.

export { fractionParser, ndjsonParser, percentParser } from "@piw/shell-parser";
export { StoreError } from "@piw/store-sqlite";
export {
	createProgressSampler,
	estimateProgress,
	formatProgressLine,
	formatProgressReport,
	formatRemaining,
	PROGRESS_SCHEMA,
	type ProgressData,
	type ProgressEstimate,
	prioritizeProgressEstimates,
	progressRecordsFromTrace,
	progressTracksFromRecords,
	validateProgressData,
	validateWorkflowUpdate,
	WorkflowUpdateError,
	type WorkflowUpdateInput,
	type WorkflowUpdateReceipt,
	type WorkflowUpdateRecord,
} from "@piw/updates-core/internal";
export { Answer, type AnswerRules, logMended, type Verdict } from "./agents/answer.ts";
export {
	coerce,
	type Fits,
	itemSchema,
	type JsonSchema,
	type Mended,
	partAt,
	type SchemaObject,
	shorten,
} from "./agents/coerce.ts";
export type { AgentStepExecutor, AgentStepRequest } from "./agents/executor.ts";
export { extractJsonValue } from "./agents/extract-json.ts";
export { mendJson } from "./agents/mend-json.ts";
export { conversationOf } from "./agents/thread.ts";
export { WorkflowEngine } from "./engine.ts";
export {
	compileGraph,
	outlineOf,
	type ResolveWorkflow,
	validateWorkflow,
} from "./graph/compile.ts";
export { decision, decisionEdge } from "./graph/decision.ts";
export {
	defineWorkflow,
	defineWorkflowRegistry,
	type IncludedResult,
	includedResult,
	includeWorkflow,
} from "./graph/define.ts";
export {
	choice,
	type DecisionBlock,
	type DecisionPresentation,
	defineHumanChoices,
	type HumanChoice,
	type HumanDecisionRequest,
	type HumanDecisionResponse,
	humanDecision,
	humanDecisionEdge,
	type TextInput,
	textInput,
} from "./graph/human-decision.ts";
export {
	action,
	agent,
	assistantMessage,
	checkpoint,
	compute,
	notify,
	shell,
} from "./graph/nodes.ts";
export { type GraphWorktrees, needsWorker } from "./graph/place.ts";
export { holdDuringRuns } from "./graph/plan.ts";
export type {
	AgentNode,
	AnyWorkflow,
	AssistantMessageOutput,
	CheckpointNode,
	ComputeNode,
	FunctionActionNode,
	NotifyNode,
	ShellActionNode,
	WorkflowActionContext,
	WorkflowDefinition,
	WorkflowEdge,
	WorkflowExits,
	WorkflowInclude,
	WorkflowNode,
	WorkflowNodeContext,
} from "./graph/types.ts";
export type { RunSetup } from "./kernel/documents.ts";
export { RESUMABLE } from "./kernel/launch.ts";
export { nestable } from "./launcher.ts";
export { type Clock, systemClock } from "./model/clock.ts";
export { messageOf, TaskError, WorkflowError, type WorkflowErrorCode } from "./model/errors.ts";
export { randomIds } from "./model/ids.ts";
export { isJsonObject, type JsonObject, type JsonValue, toJson } from "./model/json.ts";
export { NOTICE_EVENTS, type Notice } from "./model/notice.ts";
export type { Outline, OutlineEdge, OutlineGroup } from "./model/outline.ts";
export {
	type Cut,
	describeCuts,
	isPartial,
	type PilotRecord,
	pilotNotice,
	type WholeRun,
} from "./model/pilot.ts";
export type {
	Agent,
	AgentOptions,
	Attempt,
	EarlierResult,
	EarlierTask,
	Plan,
	PlanChange,
	PlanContext,
	PlanEvent,
	Program,
	ProgramSetup,
	PublishOptions,
	RehearsedTask,
} from "./model/plan.ts";
export type { GuardQuestion } from "./model/port.ts";
export {
	type AgentFailure,
	type AgentMessage,
	type AgentSettings,
	type AgentStep,
	type AgentStepContract,
	type AgentTool,
	type AgentToolResult,
	type AgentTurn,
	type AgentWorker,
	type CommandHost,
	type Conversation,
	type ConversationHost,
	type ModelPermit,
	type RequestQuote,
	type RequestResult,
	type ResolvedModel,
	THINKING_LEVELS,
	type ThinkingLevel,
	type ToolUse,
	toolCallKey,
} from "./model/port.ts";
export type {
	ShellResult,
	WorkflowNodeResult,
	WorkflowRunState,
	WorkflowStepRecord,
} from "./model/run-state.ts";
export type {
	AttemptView,
	Budget,
	Forecast,
	RunReason,
	RunRelation,
	RunStatus,
	RunSummary,
	RunView,
	TaskCounts,
	TaskDetail,
	TaskResult,
	TaskView,
	TraceEvent,
	WaitingOn,
	WorkflowKind,
	WorkflowNotification,
} from "./model/run-view.ts";
export type {
	OpenRunnerTools,
	RemoteTask,
	RunnerRequest,
	Runners,
	RunnerTaskTools,
} from "./model/runners.ts";
export * as shapes from "./model/shapes.ts";
export {
	type Ask,
	isSkippedOnRequest,
	QUESTION,
	type Question,
	REOPENED,
	type Reply,
	type Speaker,
	type Steering,
	type SteeringMessage,
} from "./model/steering.ts";
export {
	familiarNames,
	hasEnded,
	labelOf,
	type Task,
	type TaskDefinition,
	type TaskFailure,
	type TaskStatus,
} from "./model/task.ts";
export {
	describeActivity,
	filesOf,
	subjectOf,
	type ToolCall,
	type TranscriptTurn,
	type Turn,
	unstored,
	type WorkerTurn,
} from "./model/turn.ts";
export { addUsage, NO_USAGE, type ReplyUsage, type Usage } from "./model/usage.ts";
export type {
	RemoteCall,
	RemoteResult,
	RemoteWorkspace,
	Workspace,
	WorkspaceCall,
	WorkspaceResult,
} from "./model/workspace.ts";
export type {
	AnswerOptions,
	FollowUpOptions,
	ResumeOptions,
	RunHandle,
	RunResult,
	StartOptions,
	WorkflowEngineOptions,
} from "./options.ts";
export type { PlannedWork } from "./read/forecast/forecaster.ts";
export type { Messenger } from "./read/notices.ts";
export type { Outbox } from "./read/outbox.ts";
export type { RunReader } from "./read/reader.ts";
export { BRANCHES_DOCUMENT } from "./read/view.ts";
export {
	type CommandBatchItem,
	type CommandBatchItemResult,
	type CommandBatchResult,
	commandBatchUpdate,
	runCommandBatch,
} from "./shell/command-batch.ts";
export { LatestUpdates } from "./shell/latest-updates.ts";
export { type OwnedProcess, spawnOwned } from "./shell/owned-process.ts";
export type { ShellCommand } from "./shell/run-command.ts";
export { describeExit, runCommand } from "./shell/run-command.ts";
export { runSetup } from "./shell/run-setup.ts";
export type { StoreLocation } from "./store-handle.ts";
export {
	createScriptedWorker,
	createVirtualClock,
	type ScriptedReply,
	type ScriptedRequest,
	type ScriptedWorker,
	type VirtualClock,
} from "./testing/index.ts";
