import { existsSync, lstatSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import type { WorkflowKind } from "@piw/engine/internal";
import { copyBundled } from "../kinds/copy.ts";
import type { Starter } from "../kinds/kind.ts";
import { discoverWorkflows, type WorkflowEntry } from "../kinds/lookup.ts";
import { DEFAULT_KIND, KINDS } from "../kinds/table.ts";
import type { Context } from "../project/context.ts";
import { didYouMean, usageError } from "../project/errors.ts";
import { type Project, shownPath } from "../project/folders.ts";
import { LOCAL, toJsonFile, writeLocalFiles } from "../project/local-files.ts";
import { refuseUntrusted } from "../project/origin.ts";
import { type RunRef, selectRun } from "./runs.ts";

const FOLDER = "workflows";

/** A link that leads nowhere counts too. */
function exists(path: string): boolean {
	return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

async function checkName(
	project: Project,
	name: string,
	commands: readonly string[],
	copies?: WorkflowEntry,
): Promise<void> {
	if (!/^[a-z\d][\w-]{0,63}$/i.test(name) || /^workflow_|^last$|^node_modules$/.test(name)) {
		throw usageError(
			'A name is up to 64 unaccented letters, digits, "-" and "_", such as "release-notes". It cannot be "last" or "node_modules", or start with "workflow_".',
		);
	}
	if (commands.includes(name)) {
		throw usageError(`"${name}" is a command. Choose another name.`);
	}
	const same = (await discoverWorkflows(project)).find(
		(entry) => entry.name === name && entry.specPath !== copies?.specPath,
	);
	if (same) {
		const where =
			same.scope === "bundled" ? "bundled with piw" : `at ${shownPath(project, same.specPath)}`;
		throw usageError(`There is already a workflow "${name}", ${where}. Choose another name.`);
	}
}

async function bundledNamed(project: Project, name: string): Promise<WorkflowEntry> {
	const all = await discoverWorkflows({ ...project, ignoreProject: true });
	const bundled = all.filter(({ scope }) => scope === "bundled");
	const found = bundled.find((entry) => entry.name === name);
	if (found) return found;
	const names = bundled.map((entry) => entry.name);
	const hint = (await didYouMean(name, names)) || ` They are ${names.join(", ")}.`;
	throw usageError(`--from: no bundled workflow is called "${name.slice(0, 80)}".${hint}`);
}

function rootOf({ cwd }: Project): string {
	const root = join(cwd, FOLDER);
	if (!lstatSync(root, { throwIfNoEntry: false })?.isFile()) return root;
	throw usageError(`${root} is a file, where workflows need a folder. Move it away.`);
}

/** Rewrites the files that hold this machine's paths, and gives their folder, if there are workflows. */
export async function refreshLocalFiles({ project }: Context): Promise<string | undefined> {
	if (!existsSync(join(project.cwd, FOLDER))) return undefined;
	await writeLocalFiles(rootOf(project));
	return join(FOLDER, LOCAL);
}

export interface CreateRequest {
	name: string;
	kind?: WorkflowKind;
	scaffold?: string;
	/** The bundled workflow to copy. Under its own name, the copy takes its place. */
	from?: string;
	/** The front door's commands, which would hide a workflow of the same name. */
	commands: readonly string[];
}

/** Writes a new workflow. Its `files` are paths from the project. */
export async function create(
	{ project }: Context,
	{ name, kind: asked = DEFAULT_KIND.name, scaffold, from, commands }: CreateRequest,
): Promise<
	Pick<Starter, "scaffold" | "nextSteps"> & { name: string; kind: WorkflowKind; files: string[] }
> {
	const root = rootOf(project);
	const original = from === undefined ? undefined : await bundledNamed(project, from);
	await checkName({ ...project, ignoreProject: false }, name, commands, original);
	const { commandPrefix } = project;
	const kind = original?.kind ?? asked;
	const { files, isTyped, ...about } = await (original
		? copyBundled(original, name, commandPrefix)
		: KINDS[kind].starter(name, { scaffold, commandPrefix }));
	const taken = Object.keys(files)
		.map((path) => path.split(sep)[0] ?? path)
		.find((item) => exists(join(root, item)));
	if (taken) throw usageError(`${join(FOLDER, taken)} already exists. Choose another name.`);

	const hasConfig = (folder: string): boolean =>
		["tsconfig.json", "jsconfig.json"].some((file) => exists(join(folder, file)));
	if (!hasConfig(root)) {
		files["tsconfig.json"] = toJsonFile({ extends: `./${LOCAL}/tsconfig.json`, include: ["."] });
	}
	if (isTyped && !hasConfig(project.cwd)) {
		files["../tsconfig.json"] = toJsonFile({ extends: `./${FOLDER}/tsconfig.json` });
	}
	await writeLocalFiles(root);
	for (const [path, content] of Object.entries(files)) {
		await mkdir(dirname(join(root, path)), { recursive: true });
		await writeFile(join(root, path), content, { flag: "wx" });
	}
	return { name, kind, ...about, files: Object.keys(files).map((path) => join(FOLDER, path)) };
}

/** Writes the text that a run ran as a workflow of the project, and gives its path. */
export async function save(
	context: Context,
	{ name, commands, ...ref }: RunRef & Pick<CreateRequest, "name" | "commands">,
): Promise<{ name: string; runId: string; files: string[] }> {
	const { project } = context;
	const runId = selectRun(context, ref);
	refuseUntrusted(project, runId);
	const kind = KINDS[project.engine.runs.summary(runId).kind];
	if (!kind.asText)
		throw usageError(`Run ${runId} is ${kind.runNoun}, so it has no script to save.`);
	const root = rootOf(project);
	await checkName({ ...project, ignoreProject: false }, name, commands);
	const [file = name] = kind.fileNames(name);
	if (exists(join(root, file)))
		throw usageError(`${join(FOLDER, file)} already exists. Choose another name.`);
	await mkdir(root, { recursive: true });
	await writeFile(join(root, file), await kind.asText.ofRun(project.engine.runs, runId), {
		flag: "wx",
	});
	return { name, runId, files: [join(FOLDER, file)] };
}
