// What piw's own packages share. It may change in any release.

export { type PreparedAgent, prepareAgent, type TaskHost } from "./agent-task.ts";
export { type AgentDefinition, type AgentFolders, listAgents } from "./agents/files.ts";
export {
	type Block,
	type CompiledAgent,
	DEFAULT_MAX_RUNTIME_MS,
	firstChoice,
	type ModelChoice,
} from "./agents/settings.ts";
export {
	BUILT_IN_CLASSES,
	canWrite,
	DEFAULT_CEILING,
	hasShell,
	selectTools,
	type ToolObject,
	tools,
} from "./agents/tools.ts";
export { type Brief, type Particulars, prepareBriefing } from "./brief/brief.ts";
export { diffAt } from "./brief/diff.ts";
export { NOTICE } from "./brief/stand-in.ts";
export { publishFor } from "./brief/update-tool.ts";
export { askAtCheckpoint, type CheckpointOptions, checkpointOptions } from "./checkpoint.ts";
export {
	type CommandOptions,
	type CommandResult,
	type CompiledCommand,
	commandOptions,
} from "./command/options.ts";
export { checkCommands, commandFailed } from "./command/run.ts";
export { type PreparedCommand, prepareCommand } from "./command-task.ts";
export { followUp } from "./follow-up.ts";
export {
	compileContract,
	DEFAULT_SCHEMA_NAME,
	invalidOutput,
	OUTPUT_INVALID,
	type OutputContract,
} from "./output/contract.ts";
export { exampleOf } from "./output/example.ts";
export type { PartialItems } from "./output/partial.ts";
export { commitsIn } from "./output/quotes.ts";
export { type Member, outputOf, type StageTaskOutput, type TaskBranch } from "./output/result.ts";
export { compileSchema } from "./output/schema.ts";
export { inspectSchema } from "./output/schema-faults.ts";
export {
	DEFAULT_OUTPUT,
	formatSections,
	type OutputRules,
	type Sections,
} from "./output/sections.ts";
export {
	describePlace,
	type PlaceHost,
	type PlaceOptions,
	type ToolGuard,
	type Workplace,
	workIn,
} from "./place/place.ts";
export { ProjectFiles } from "./place/project-files.ts";
export { ReadRecord } from "./place/reads.ts";
export { changedSince, Recheck, type Standpoint } from "./place/recheck.ts";
export type { Machines } from "./place/remote.ts";
export {
	changesOf,
	commitsOf,
	doneBy,
	joinUpstreams,
	lastOfEach,
	type Placement,
	seenFrom,
	type Upstream,
} from "./place/upstream.ts";
export { lazyWorktrees, type WorktreesDir } from "./place/worktrees.ts";
export { type PreviewTask, type Rehearsal, rehearseRun, whyItRuns } from "./preview.ts";
export { type Identity, inputHash } from "./reuse.ts";
export {
	ARTIFACT_NAMES,
	type ArtifactName,
	type InputRules,
	manifestRow,
	type ReadRule,
	readRule,
	type Source,
	SourceSet,
} from "./sources/source-set.ts";
export { composed } from "./values/composed.ts";
export { valueAt, withValueAt } from "./values/dot-path.ts";
export { hashOf } from "./values/hash.ts";
export {
	anyJson,
	anyText,
	closed,
	count,
	countFromZero,
	dotPath,
	flag,
	formatPlace,
	listOf,
	mapOf,
	oneOf,
	type Place,
	type Problem,
	picking,
	problemsWith,
	runsOn,
	stringOr,
	text,
	thinking,
} from "./values/shapes.ts";
export {
	clip,
	isFilled,
	quote,
	suggest,
	untrusted,
	untrustedText,
} from "./values/text.ts";
