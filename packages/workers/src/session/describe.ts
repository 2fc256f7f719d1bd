import { SetupError, textOf } from "../base/setup-error.ts";
import type { PiRuntime } from "../pi/runtime.ts";
import { modelName, type Sdk } from "../pi/sdk.ts";
import { describePlan, planAgent } from "./agent-plan.ts";
import { isPriced } from "./models.ts";

export interface PiProblem {
	message: string;
	fix: string;
}

export interface PiDescription {
	version?: string;
	agentDir?: string;
	projectTrusted?: boolean;
	/** The models that have credentials. */
	models: { model: string; priced: boolean }[];
	/** The model of an agent that names none. */
	defaultModel?: string;
	/** Other installed extensions that register a `workflow` tool or command. */
	clashes: string[];
	problems: PiProblem[];
}

export function problemOf(error: unknown): PiProblem {
	return error instanceof SetupError
		? { message: error.problem, fix: error.fix }
		: { message: textOf(error), fix: "Check that `pi` starts in this folder." };
}

export async function describePi(
	runtime: PiRuntime & { installed?: Sdk.Extension[] },
): Promise<PiDescription> {
	const { sdk, settings, models, installed = [], loadProblems } = runtime;
	const fix = "Correct that file, or remove it from Pi's configuration.";
	const problems = loadProblems.map((message) => ({ message, fix }));
	const plan = await planAgent(
		{ ...runtime, loadProblems: [] },
		{ cwd: runtime.projectDir },
		async () => [],
	).catch((error: unknown) => void problems.push(problemOf(error)));
	return {
		version: sdk.VERSION,
		agentDir: sdk.getAgentDir(),
		projectTrusted: settings.isProjectTrusted(),
		models: models
			.getAvailableSnapshot()
			.map((model) => ({ model: modelName(model), priced: isPriced(model) })),
		defaultModel: plan && describePlan(plan).model,
		clashes: installed
			.filter(({ tools, commands }) => tools.has("workflow") || commands.has("workflow"))
			.map(({ resolvedPath }) => resolvedPath),
		problems,
	};
}
