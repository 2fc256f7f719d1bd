import type { ModelRuntime } from "@earendil-works/pi-coding-agent";
import { SetupError } from "../base/setup-error.ts";
import { modelName, type PiModel, type PiThinking } from "../pi/sdk.ts";

const LEVEL_SUFFIX = /^(.+):(off|minimal|low|medium|high|xhigh|max)$/;
/** Claude Code's names for a family of models. */
const FAMILIES = ["haiku", "sonnet", "opus"];
const MAX_LISTED = 8;

type Catalog = Pick<ModelRuntime, "getModels" | "getAvailableSnapshot">;

export function listNames(names: readonly string[]): string {
	const rest = names.length - MAX_LISTED;
	return names.slice(0, MAX_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export function isPriced({ cost }: PiModel): boolean {
	return cost.input > 0 || cost.output > 0;
}

export function noUsableModel(): SetupError {
	return new SetupError(
		"Pi has no usable model.",
		"Start `pi` and type /login, set a provider's API key, or add a model to Pi's models.json.",
	);
}

/** The model that an alias stands for, with the level that was asked of either. Other names stay. */
export function expandAlias(
	reference: string,
	aliases: Readonly<Record<string, string>> = {},
): string {
	const typed = reference.trim().toLowerCase();
	const [, name = typed, level] = LEVEL_SUFFIX.exec(typed) ?? [];
	// A full name is never an alias, since that is how a resolved model comes back.
	const target = Object.entries(aliases).find(
		([alias]) => alias.toLowerCase() === name && !name.includes("/"),
	)?.[1];
	if (target === undefined) return reference;
	return level ? `${LEVEL_SUFFIX.exec(target)?.[1] ?? target}:${level}` : target;
}

/** The newest of a family, from Anthropic itself or else from the one provider that has it. */
function newestOf(family: PiModel[]): PiModel | undefined {
	const direct = family.filter(({ provider }) => provider === "anthropic");
	const offered = direct.length > 0 ? direct : family;
	if (new Set(offered.map(({ provider }) => provider)).size > 1) return undefined;
	const version = ({ id }: PiModel): number => {
		const [, major = 0, minor = 0] = /(?<!\d)(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)/.exec(id) ?? [];
		return Number(major) * 100 + Number(minor);
	};
	return offered.toSorted((a, b) => version(b) - version(a) || a.id.length - b.id.length)[0];
}

/**
 * Finds the one model that `reference` names. An exact name never gives way to a partial one, so a
 * provider with no key is reported, and not replaced by a reseller that carries the same model.
 */
export function findModel(
	catalog: Catalog,
	reference: string,
): { model: PiModel; thinking?: PiThinking } {
	const usable = catalog.getAvailableSnapshot();
	const all = catalog.getModels();
	const typed = reference.trim().toLowerCase();
	// Ids may hold colons, as in `qwen:7b`, and one could end in the name of a level.
	const isName = all.some((m) => [modelName(m), m.id].some((n) => n.toLowerCase() === typed));
	const [, wanted = typed, level] = (!isName && LEVEL_SUFFIX.exec(typed)) || [];

	const tests: ((model: PiModel) => boolean)[] = [
		(model) => modelName(model).toLowerCase() === wanted,
		(model) => model.id.toLowerCase() === wanted,
		(model) => modelName(model).toLowerCase().includes(wanted),
	];
	const isFamily = FAMILIES.includes(wanted);
	const fix = (usual: string): string =>
		isFamily
			? `${usual} Or say which model it stands for, in piw.json: {"modelAliases": {"${wanted}": "provider/id"}}.`
			: usual;
	let locked: PiModel[] = [];
	for (const test of tests) {
		const [model, ...others] = usable.filter(test);
		const chosen = model && others.length > 0 ? isFamily && newestOf([model, ...others]) : model;
		if (chosen) return { model: chosen, thinking: level as PiThinking | undefined };
		if (model) {
			throw new SetupError(
				`"${reference}" matches several models: ${listNames([model, ...others].map(modelName))}.`,
				fix("Name one as provider/id."),
			);
		}
		if (locked.length === 0) locked = all.filter(test);
		if (locked.length > 0 && test === tests[0]) break;
	}

	const providers = [...new Set(locked.map(({ provider }) => provider))];
	if (providers.length > 0) {
		throw new SetupError(
			`Pi has no credentials for "${reference}", which is offered by ${listNames(providers)}.`,
			fix("Start `pi` and type /login, or set the provider's API key."),
		);
	}
	if (usable.length === 0) throw noUsableModel();
	throw new SetupError(
		`Pi has no model "${reference}".`,
		fix(`Choose one of ${listNames(usable.map(modelName))} (see \`pi --list-models\`).`),
	);
}
