import { type JsonObject, messageOf, type Task, TaskError } from "@piw/engine/internal";
import {
	commitsOf,
	DEFAULT_OUTPUT,
	hashOf,
	inputHash,
	seenFrom,
	type Upstream,
} from "@piw/tasks/internal";
import type { AgentWork } from "../../compile/compiled.ts";
import { agentFor, profileOf } from "../../compile/dynamic.ts";
import type { OutputProfile } from "../../spec/dynamic-shape.ts";
import { prepareAgentStep } from "../../steps/agent-step.ts";
import { checkEvidence, describeLedger } from "../direct/evidence.ts";
import { withReport } from "../direct/report.ts";
import { OUTPUT_PROFILES } from "../findings/profiles.ts";
import { type AgentRequest, wireInputs } from "./agent-request.ts";
import type { Execution } from "./execution.ts";
import type { Job, TaskOrder } from "./generated-tasks.ts";

const COMPACT =
	"Other agents will read your answer beside many more. Give conclusions and where the evidence is, and leave out the story of your search.";

/** What the decision loop may ask for beyond a controller's request. */
interface LoopExtras {
	/** What the prompt was made from. It is hashed in its place, so a run outlasts a change of wording. */
	basis: unknown;
	controlSchema?: AgentWork["output"]["controlSchema"];
	/** What the stand-in of a dry run answers, unless a fixture names this task. */
	sample?: JsonObject;
}

async function clearToRun({ parts }: Execution, key: string, { agent }: AgentWork): Promise<void> {
	const { block } = agent;
	if (block?.detail === "pending_approval") await parts.approval.require();
	else if (block) {
		throw new TaskError(block.detail, `${key}: ${block.message}`, { status: "blocked" });
	}
}

async function prepareJob(
	execution: Execution,
	key: string,
	work: AgentWork,
	{ profile, sample, tries }: { profile?: OutputProfile; sample?: JsonObject; tries?: number },
): Promise<Job> {
	const { run, stage } = execution;
	await clearToRun(execution, key, work);
	const step = await prepareAgentStep(run, stage.id, work).catch((cause: unknown) => {
		throw new TaskError("agent_unavailable", `${key}: ${messageOf(cause)}`);
	});
	const checksSources = stage.isDirect && profile !== undefined && !run.context.dryRun;
	const isAnswer = stage.isDirect && profile === "synthesis_v1";
	const upstream = (): Upstream => seenFrom(work.agent, execution.tasks.upstream(key));
	return {
		...step.definition,
		check: run.recheck.from(() => ({ placement: work.agent, upstream: upstream() })),
		hash(task) {
			const commits = commitsOf(upstream());
			return inputHash(
				step.identity,
				run.sources.for(task),
				commits ? [tries ?? null, commits] : tries,
			);
		},
		async run(task: Task, attempt) {
			attempt.saveArtifact("system-prompt.md", work.agent.systemPrompt);
			const output = await step.run(task, attempt, {
				upstream: upstream(),
				fixture: sample,
				note: isAnswer ? describeLedger(run, task) : undefined,
				check: checksSources
					? (sections) => checkEvidence(run, task, profile, sections, attempt.signal)
					: undefined,
			});
			return isAnswer ? withReport(run, task, output) : output;
		},
	};
}

/** Turns a request into an order for a task. It throws if the request cannot be granted. */
export function planAgent(
	execution: Execution,
	request: AgentRequest,
	extras?: LoopExtras,
): TaskOrder {
	const { stage, tasks, lead, record } = execution;
	const key = tasks.keyFor(request.id);
	if (key === lead.key || key === `${stage.id}.`) {
		throw new Error('an id needs a letter or a digit, and cannot be "controller".');
	}
	const agent = agentFor(execution, request);
	const { dependsOn, data, rules } = wireInputs(execution, request);
	tasks.claim(request.id);
	// A profile would ask the loop's planner for keys that a decision may not have.
	const profile = extras?.controlSchema
		? undefined
		: (request.outputProfile ?? profileOf(stage, request.profile).outputProfile);
	const { instructions, schema } = profile ? OUTPUT_PROFILES[profile] : {};
	const work: AgentWork = {
		agent,
		prompt: [request.prompt, instructions, request.compact && COMPACT].filter(Boolean).join("\n\n"),
		showsTask: extras !== undefined,
		inputKeys: stage.defaults.inputKeys,
		inputs: rules,
		output: {
			...DEFAULT_OUTPUT,
			controlSchema: extras?.controlSchema ?? schema,
			minRefs: stage.isDirect && profile === "synthesis_v1" ? 1 : 0,
		},
	};
	const { name, file, roles, maxRuntimeMs, tools } = agent;
	const tries = record.rejections.get(key);
	return {
		key,
		requestHash: hashOf([{ ...request, prompt: extras?.basis ?? request.prompt }, data, tries]),
		dependsOn,
		data: {
			...data,
			agent: { name, file, roles, maxRuntimeMs, tools },
			outputProfile: profile,
			branchId: request.branchId,
		},
		prepare: () => prepareJob(execution, key, work, { profile, sample: extras?.sample, tries }),
	};
}
