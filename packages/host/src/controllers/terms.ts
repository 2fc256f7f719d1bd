import { readFileSync } from "node:fs";
import type { Terms } from "@piw/controllers/internal";
import type { Budget } from "@piw/engine/internal";
import type { AgentChoices } from "../kinds/kind.ts";
import { budgetFor, TOKENS_PER_USD } from "../project/budget.ts";
import { type Context, type Grants, settingsOf } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import type { Folders } from "../project/folders.ts";
import { DIRECT_DYNAMIC, scopeOf } from "../project/sources.ts";
import { grantsFor, workerFor } from "../project/worker.ts";
import type { ControllerEntry } from "./lookup.ts";

const DEFAULT_DAILY_USD = 50;

/** What a person can say of a resource's runs. */
export interface StandingOptions extends AgentChoices {
	yes?: boolean;
	maxTurns?: number;
	budget?: Budget;
	dailyBudget?: Terms["dailyBudget"];
	timeZone?: string;
	grants?: Grants;
}

/** The code that a person has approved for a resource. */
export interface Approval {
	/** Of a project's controller, or of the workflow that a bundled one names. */
	hashes: string[];
	/** That workflow, as it was named and where it was found, so that no other can take the name. */
	workflow?: { ref: string; path: string; hash?: string };
}

/** Of a project's workflow file. Even a script or a spec can give commands, and nobody watches these. */
export function hashToApprove(project: Folders, path: string): string | undefined {
	if (path === DIRECT_DYNAMIC || scopeOf(project, path) !== "project") return undefined;
	return process.getBuiltinModule("node:crypto").hash("sha256", readFileSync(path));
}

/** What the host keeps with a resource. This is a stored format. */
export interface StandingTerms extends Terms, Approval {
	controller: ControllerEntry;
	options: StandingOptions;
	ignoreProject?: true;
}

/** An option that is not given stays as it was, except for those that take a safeguard away. */
export function mergedOptions(
	context: Context,
	given: StandingOptions,
	earlier: StandingOptions = {},
): StandingOptions {
	const said = Object.entries(given).filter(([, value]) => value !== undefined);
	return {
		...earlier,
		...Object.fromEntries(said),
		yes: given.yes,
		grants: grantsFor(context, given.grants ?? {}),
	};
}

/** Nobody watches these runs, so each has a cap, and so has each day. */
export async function budgetsFor(
	context: Context,
	{ budget: asked, dailyBudget: daily }: StandingOptions,
): Promise<Pick<Terms, "budget" | "dailyBudget">> {
	for (const unit of ["usd", "tokens"] as const) {
		if ((asked?.[unit] ?? 0) <= (daily?.[unit] ?? Number.POSITIVE_INFINITY)) continue;
		throw usageError(
			`--budget-${unit} is more than --daily-budget-${unit}, which also caps a run.`,
		);
	}
	const unwatched: Context = { ...context, caller: { by: "schedule" } };
	const budget = { ...(asked ?? (await budgetFor(unwatched, await settingsOf(context)))) };
	if (!daily) {
		const caps = (["usd", "tokens", "unpricedTokens"] as const).flatMap((unit) => {
			const least = DEFAULT_DAILY_USD * (unit === "usd" ? 1 : TOKENS_PER_USD);
			return budget[unit] ? [[unit, Math.max(budget[unit], least)]] : [];
		});
		return { budget, dailyBudget: Object.fromEntries(caps) };
	}
	if (daily.usd !== undefined) {
		// A model that has no price would spend past a cap in dollars unseen.
		delete budget.unpricedTokens;
		budget.usd = Math.min(budget.usd ?? daily.usd, daily.usd);
	}
	if (daily.tokens !== undefined) {
		budget.tokens = Math.min(budget.tokens ?? budget.unpricedTokens ?? daily.tokens, daily.tokens);
		budget.unpricedTokens &&= budget.tokens;
	}
	return { budget, dailyBudget: daily };
}

/** Says now, while a person is there, what would keep every run from starting. */
export async function checkModel(
	given: Context,
	{ model, worker }: StandingOptions,
	budget: Budget,
): Promise<void> {
	const needsPrice = budget.usd !== undefined && budget.unpricedTokens === undefined;
	if (!model && !needsPrice) return;
	const { project, caller, log } = given;
	const pi = caller.pi && { ...caller.pi, model: undefined };
	const agents = await workerFor({ ...given, caller: { ...caller, pi } }, worker);
	const checked = agents.check({ cwd: project.cwd, model, tools: [] });
	// The workflow may have no agents, or name their models itself.
	const resolved = await (model ? checked : checked.catch(() => undefined));
	if (!needsPrice || !resolved || resolved.priced) return;
	const why = `${resolved.model} has no price, so no agent can run on it under a dollar budget. Give the budgets in tokens, or choose another with --model.`;
	if (model) throw usageError(why);
	log(`Warning: Pi's default model ${why}`);
}
