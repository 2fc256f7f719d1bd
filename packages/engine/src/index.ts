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
	Usage,
} from "./agents/port.ts";
export type { Clock } from "./clock.ts";
export { TaskError, WorkflowError, type WorkflowErrorCode } from "./errors.ts";
export type { JsonObject, JsonValue } from "./json.ts";
export type { Agent, AgentOptions, Attempt, PublishOptions } from "./kernel/attempt-context.ts";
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
export { type OwnedProcess, type OwnedProcessOptions, spawnOwned } from "./shell/owned-process.ts";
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
