import * as standing from "@piw/controllers/internal";
import {
	type Hosting,
	type ResourceDetail,
	type ResourceView,
	SCHEDULE,
	type ScheduleSpec,
	type ScheduleView,
} from "@piw/controllers/internal";
import type { JsonValue } from "@piw/engine";
import type { ResourceRow } from "@piw/store-sqlite/internal";
import { type ControllerEntry, findController, listControllers } from "../controllers/lookup.ts";
import { shelfOf } from "../controllers/shelf.ts";
import {
	type Approval,
	budgetsFor,
	checkModel,
	hashToApprove,
	mergedOptions,
	type StandingOptions,
	type StandingTerms,
} from "../controllers/terms.ts";
import type { InputRequest } from "../kinds/kind.ts";
import { requirePerson } from "../project/consent.ts";
import { type Context, settingsOf } from "../project/context.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import { fromStoredPath, toStoredPath } from "../project/sources.ts";
import { Controllers, termsOf } from "./controller-host.ts";
import { locate } from "./workflows.ts";

export interface ResourceRef {
	controller: string;
	key: string;
}

/** `host` is null when nothing hosts the project's controllers. */
type Hosted<T> = T & { host: Hosting | null };

function hosted<T>({ project }: Context, data: T): Hosted<T> {
	return { ...data, host: standing.hostingOf(shelfOf(project)) ?? null };
}

function rowsOf({ project }: Context): ResourceRow[] {
	const { store, scope } = shelfOf(project);
	return store.controllers.list(scope);
}

function findRow({ project }: Context, { controller, key }: ResourceRef): ResourceRow | undefined {
	const { store, scope } = shelfOf(project);
	return store.controllers.resources.get({ scope, controller, key });
}

async function requireRow(context: Context, ref: ResourceRef): Promise<ResourceRow> {
	const [name, key] = [ref.controller.normalize(), ref.key.normalize()];
	const exact = findRow(context, { controller: name, key });
	if (exact) return exact;
	const rows = rowsOf(context).filter((row) =>
		[row.controller, termsOf(row).controller.name].includes(name),
	);
	const row = rows.find((each) => each.key === key);
	if (row) return row;
	const isSchedule = name === SCHEDULE;
	const list = `${context.project.commandPrefix} ${isSchedule ? "schedule" : "controller"} list`;
	const hint = await didYouMean(
		key,
		rows.map((each) => each.key),
	);
	const what = isSchedule ? "schedule" : `${name.slice(0, 80)} resource`;
	throw usageError(`There is no ${what} "${key.slice(0, 80)}".${hint || ` See ${list}.`}`);
}

function viewOf({ project }: Context, row: ResourceRow): ResourceView {
	return standing.viewOf(shelfOf(project), project.engine.runs, row);
}

export async function listResources(
	context: Context,
): Promise<Hosted<{ resources: ResourceView[]; controllers: ControllerEntry[] }>> {
	const controllers = await listControllers(context.project);
	const resources = rowsOf(context).map((row) => viewOf(context, row));
	return hosted(context, { resources, controllers });
}

export async function getResource(
	context: Context,
	ref: ResourceRef,
): Promise<Hosted<ResourceDetail>> {
	const { project } = context;
	const row = await requireRow(context, ref);
	return hosted(context, standing.detailOf(shelfOf(project), project.engine.runs, row));
}

/** Loads the workflow that a bundled controller's spec names as a run would, and starts nothing. */
async function approveWorkflow(
	given: Context,
	{ name }: ControllerEntry,
	spec: unknown,
	earlier?: Approval["workflow"],
): Promise<Approval> {
	const { project } = given;
	const hashes: string[] = [];
	const context = {
		...given,
		caller: { ...given.caller, approves: (hash: string) => hashes.push(hash) > 0 },
	};
	const request =
		name === SCHEDULE ? spec : standing.reviewRequest(Object(spec), { base: "HEAD", head: "HEAD" });
	const { workflow: ref, task, input }: InputRequest & { workflow: string } = Object(request);
	const where = earlier ? fromStoredPath(project, earlier.path) : ref;
	const { kind, source } = await locate(context, { workflow: where });
	const hash = hashToApprove(project, source.path);
	const workflow = await kind.load(context, source);
	await workflow.program({
		input: await workflow.inputFor({ task, input }),
		options: {},
		chosen: {},
		settings: await settingsOf(context),
	});
	return { hashes, workflow: { ref, path: toStoredPath(project, source.path), hash } };
}

/** Loads a controller as it is now, which is the person's approval of its code. */
async function approve<T>(
	context: Context,
	entry: ControllerEntry,
	use: (controller: standing.LoadedController, hashes: string[]) => Promise<T>,
): Promise<T> {
	const controllers = new Controllers(context);
	const hashes: string[] = [];
	try {
		return await use(await controllers.load(entry, ({ hash }) => hashes.push(hash)), hashes);
	} finally {
		await controllers.close();
	}
}

/** Code that is approved for one resource is approved for the others of its controller. */
async function shareApproval(context: Context, entry: ControllerEntry, hashes: string[]) {
	if (entry.scope !== "project") return;
	const behind = rowsOf(context).filter((row) => {
		const { controller, hashes: known } = termsOf(row);
		const isSame = controller.scope === "project" && controller.fileName === entry.fileName;
		return isSame && known[0] !== hashes[0];
	});
	const shelf = shelfOf(context.project, "forWriting");
	await Promise.all(behind.map(({ uid }) => standing.wakeResource(shelf, uid, { hashes })));
}

async function store(
	context: Context,
	entry: ControllerEntry,
	{ key: typed, spec, options: given }: { key: string; spec: unknown; options: StandingOptions },
): Promise<ResourceRow> {
	const { project } = context;
	const key = typed.normalize();
	return approve(context, entry, async (loaded, hashes) => {
		const controller = loaded.name.normalize();
		const isBundled = entry.scope === "bundled";
		if (!isBundled && [SCHEDULE, standing.REVIEW_COMMITS].includes(controller)) {
			throw usageError(`${entry.fileName}: a bundled controller has the name "${controller}".`);
		}
		const controllerStatus = await loaded.initialStatus(spec);
		const row = findRow(context, { controller, key });
		const options = mergedOptions(context, given, row && termsOf(row).options);
		const budgets = await budgetsFor(context, options);
		await checkModel(context, options, budgets.budget);
		const terms: StandingTerms = {
			controller: entry,
			options,
			timeZone: standing.timeZoneOf(options.timeZone),
			...budgets,
			...(isBundled ? await approveWorkflow(context, entry, spec) : { hashes }),
			...(project.ignoreProject && { ignoreProject: true }),
		};
		const shelf = shelfOf(project, "forWriting");
		await standing.applyResource(shelf, { controller, key, spec, terms, controllerStatus });
		await shareApproval(context, entry, hashes);
		return requireRow(context, { controller, key });
	});
}

/** Creates a resource or replaces its spec. */
export async function applyResource(
	context: Context,
	{ controller, key, spec, ...options }: ResourceRef & { spec: JsonValue } & StandingOptions,
): Promise<Hosted<ResourceDetail>> {
	requirePerson(context, "controller apply", "set up standing work");
	if (controller === SCHEDULE) {
		throw usageError(`To set a schedule: ${context.project.commandPrefix} schedule add`);
	}
	const entry = await findController(context.project, controller);
	return getResource(context, await store(context, entry, { key, spec, options }));
}

/** Queues a resource, and approves its code as it is now. */
export async function reconcileResource(
	given: Context,
	ref: ResourceRef,
): Promise<Hosted<ResourceDetail>> {
	requirePerson(given, "controller reconcile", "approve a controller's code");
	const row = await requireRow(given, ref);
	const { controller: entry, workflow, ignoreProject } = termsOf(row);
	const context = { ...given, project: { ...given.project, ignoreProject } };
	const approval =
		entry.scope === "bundled"
			? await approveWorkflow(context, entry, JSON.parse(row.spec), workflow)
			: await approve(context, entry, async (_controller, hashes) => ({ hashes }));
	await standing.wakeResource(shelfOf(context.project, "forWriting"), row.uid, approval);
	await shareApproval(context, entry, approval.hashes);
	return getResource(context, row);
}

/** `force` does not wait for the controller to clean up. The resource's runs stay, and go on. */
export async function deleteResource(
	context: Context,
	{ force, ...ref }: ResourceRef & { force?: boolean },
): Promise<Hosted<ResourceRef & { deleted: boolean; running: string[] }>> {
	const command = ref.controller === SCHEDULE ? "schedule remove" : "controller delete";
	requirePerson(context, command, "remove standing work");
	const { metadata, runs } = await getResource(context, ref);
	const { uid, controller, key } = metadata;
	const deleted = await standing.deleteResource(shelfOf(context.project, "forWriting"), uid, force);
	const running = runs.filter(({ status }) => status === "running").map(({ runId }) => runId);
	return hosted(context, { controller, key, deleted, running });
}

export async function listSchedules(
	context: Context,
): Promise<Hosted<{ schedules: ScheduleView[] }>> {
	const rows = rowsOf(context).filter(({ controller }) => controller === SCHEDULE);
	const schedules = rows.map((row) => standing.scheduleViewOf(viewOf(context, row)));
	return hosted(context, { schedules });
}

type NewSchedule = Omit<ScheduleSpec, "since" | "timeZone"> & { name: string };

/** Adds a schedule, or replaces the one of that name. */
export async function addSchedule(
	context: Context,
	{ name, workflow, task, input, cron, every, ...options }: NewSchedule & StandingOptions,
): Promise<Hosted<ScheduleView & { replaced: boolean }>> {
	requirePerson(context, "schedule add", "set up standing work");
	if ((cron === undefined) === (every === undefined)) {
		throw usageError('Give either --cron, as in "0 3 * * *", or --every, as in 2h.');
	}
	const earlier = findRow(context, { controller: SCHEDULE, key: name.normalize() });
	const timeZone = standing.timeZoneOf(options.timeZone ?? (earlier && termsOf(earlier).timeZone));
	const since = new Date().toISOString();
	const fields = Object.entries({ workflow, task, input, cron, every, timeZone, since });
	const spec = Object.fromEntries(fields.filter(([, value]) => value !== undefined));
	const entry: ControllerEntry = { name: SCHEDULE, scope: "bundled" };
	const row = await store(context, entry, { key: name, spec, options: { ...options, timeZone } });
	const schedule = standing.scheduleViewOf(viewOf(context, row));
	return hosted(context, { ...schedule, replaced: earlier !== undefined });
}
