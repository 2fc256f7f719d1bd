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
} from "@piw/updates-core";
export { toolCallKey } from "./agents/call-key.ts";
export type { AgentStepExecutor, AgentStepRequest } from "./agents/executor.ts";
export type {
	AgentFailure,
	AgentMessage,
	AgentSettings,
	AgentStep,
	AgentStepContract,
	AgentTool,
	AgentToolResult,
	AgentTurn,
	AgentWorker,
	Conversation,
	ConversationHost,
	ModelPermit,
	ReplyUsage,
	ResolvedModel,
	ThinkingLevel,
	ToolUse,
	Usage,
} from "./agents/port.ts";
export type { Clock } from "./clock.ts";
export { WorkflowEngine } from "./engine.ts";
export { messageOf, TaskError, WorkflowError, type WorkflowErrorCode } from "./errors.ts";
export type { PlannedWork } from "./forecast/preview.ts";
export type { ResolveWorkflow } from "./graph/compile.ts";
export { decision, decisionEdge } from "./graph/decision.ts";
export type { DecisionBlock, DecisionPresentation } from "./graph/decision-presentation.ts";
export {
	defineWorkflow,
	defineWorkflowRegistry,
	type IncludedResult,
	includedResult,
	includeWorkflow,
} from "./graph/define.ts";
export { extractJsonValue } from "./graph/extract-json.ts";
export {
	choice,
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
	WorkflowNodeResult,
	WorkflowRunState,
	WorkflowStepRecord,
} from "./graph/types.ts";
export { validateWorkflow } from "./graph/validate.ts";
export type { JsonObject, JsonValue } from "./json.ts";
export { isJsonObject } from "./json.ts";
export type { Agent, AgentOptions, Attempt, PublishOptions } from "./kernel/attempt-context.ts";
export type { RunSetup } from "./kernel/documents.ts";
export type { Outline, OutlineEdge, OutlineGroup } from "./kernel/outline.ts";
export type {
	Plan,
	PlanChange,
	PlanContext,
	PlanEvent,
	Program,
	ProgramSetup,
} from "./kernel/plan.ts";
export type { Task, TaskDefinition, TaskFailure, TaskStatus } from "./kernel/task.ts";
export { hasEnded } from "./kernel/task.ts";
export type {
	AnswerOptions,
	ResumeOptions,
	RunHandle,
	RunResult,
	StartOptions,
	WorkflowEngineOptions,
} from "./options.ts";
export type { Outbox } from "./outbox.ts";
export {
	type CommandBatchItem,
	type CommandBatchItemResult,
	type CommandBatchResult,
	commandBatchUpdate,
	runCommandBatch,
} from "./shell/command-batch.ts";
export { type OwnedProcess, spawnOwned } from "./shell/owned-process.ts";
export type { ShellCommand, ShellResult } from "./shell/run-command.ts";
export {
	createScriptedWorker,
	type ScriptedReply,
	type ScriptedRequest,
	type ScriptedWorker,
} from "./testing/scripted-worker.ts";
export { createVirtualClock, type VirtualClock } from "./testing/virtual-clock.ts";
export type { RunReader } from "./view/reader.ts";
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
	TaskView,
	TraceEvent,
	WaitingOn,
	WorkflowKind,
	WorkflowNotification,
} from "./view/run-view.ts";
