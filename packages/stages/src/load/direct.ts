import { type AgentFolders, listAgents, selectTools } from "@piw/tasks/internal";
import type { CompiledWorkflow } from "../compile/compiled.ts";
import type { CompileContext } from "../compile/context.ts";
import { compileWorkflow } from "../compile/workflow.ts";
import type { SpecIssue } from "../spec/issues.ts";
import type { Spec } from "../spec/shape.ts";
import { TEXT_PREFIX } from "./bundle.ts";

/** Stands in for a spec's path wherever one is loaded, and names the built-in dynamic workflow. */
export const DIRECT_DYNAMIC_SPEC = "builtin:dynamic";

const AGENT = "researcher";
const FILE_TOOLS = ["read", "grep", "find", "ls"];
const WEB_TOOLS = ["workflow_web_search", "workflow_web_fetch_source", "workflow_web_source_read"];
const CONTROLLER = "export default (ctx) => ctx.dynamic.runDecisionLoop();\n";

function directSpec(allowed: (tools: string[]) => string[]): Spec {
	const research = { tools: allowed([...FILE_TOOLS, ...WEB_TOOLS]) };
	const reading = { tools: allowed(FILE_TOOLS) };
	const dynamic = {
		uses: "./controller.mjs",
		budget: { maxAgents: 48, maxConcurrency: 8 },
		decisionLoop: {
			planner: reading,
			workerDefaults: research,
			verifier: research,
			synthesis: reading,
			allowedOutputProfiles: [
				"candidate_findings_v1",
				"coverage_assessment_v1",
				"generic_summary_v1",
			],
			maxDecisionRounds: 5,
			stopPolicy: { maxStalls: 2 },
		},
	};
	return {
		schemaVersion: 1,
		name: "dynamic",
		description: "Plans, researches, verifies and answers a task, with read-only agents.",
		defaults: { agent: AGENT, readOnly: true },
		artifactGraph: { stages: [{ id: "dynamic", type: "dynamic", dynamic }] },
	} as Spec;
}

/** Compiles the workflow of a direct dynamic run. However its agent is redefined, it only reads. */
export async function compileDirect(folders: AgentFolders): Promise<{
	compiled: CompiledWorkflow;
	documents: Record<string, string>;
	text: string;
	issues: SpecIssue[];
}> {
	const agents = await listAgents(folders);
	const agent = agents.find(({ aliases }) => aliases.includes(AGENT));
	const spec = directSpec((tools) =>
		tools.filter((tool) => agent && selectTools(agent, [[tool]]).errors.length === 0),
	);
	const messages = new Set<string>();
	const context: CompileContext = {
		agents: agent ? [agent] : [],
		roles: [],
		stages: new Map(),
		dags: [],
		error: (_at, message) => messages.add(message),
		warn() {},
		code: () => "built-in",
		file() {},
		schema: async () => undefined,
	};
	const compiled = await compileWorkflow(context, spec, DIRECT_DYNAMIC_SPEC);
	for (const stage of compiled.stages) if (stage.kind === "dynamic") stage.isDirect = true;
	return {
		compiled,
		documents: { [`${TEXT_PREFIX}controller.mjs`]: CONTROLLER },
		text: JSON.stringify(spec, null, 2),
		issues: Array.from(messages, (message) => ({ file: DIRECT_DYNAMIC_SPEC, path: "$", message })),
	};
}
