import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, WorkflowEngine } from "@piw/engine";
import { type Check, fine, problem, warning } from "../housekeeping/check.ts";
import { type Project, shownPath, storePathOf } from "../project/folders.ts";
import { readSettings } from "../project/settings.ts";
import { count } from "../syntax/count.ts";
import { discoverWorkflows } from "../workflows/discovery.ts";

const START_AFRESH =
	"Stop every piw process. Restore the store's folder from a backup, or move it aside to start with no runs.";
const MOVE = "Correct the permissions, or set PIW_STATE_DIR to a folder that you can write.";

const STORE_FIXES: Record<string, string> = {
	newer_schema: "Update piw.",
	not_a_store: "Move that file away, or set PIW_STATE_DIR to another folder.",
	busy: "Wait for the other process, or end it.",
	disk_full: "Free some space.",
	damaged: START_AFRESH,
};

/** On a database in memory, which tells a broken driver from a broken store. */
export async function checkSqlite(): Promise<Check> {
	const engine = new WorkflowEngine();
	try {
		engine.checkIntegrity();
		return fine("SQLite", "The driver loads.");
	} catch (error) {
		const [cause = ""] = messageOf(error).split("\n");
		return problem("SQLite", cause, "Install piw again with this version of Node.");
	} finally {
		await engine.close();
	}
}

function nearestExisting(path: string): string {
	return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

export function checkStore(project: Project): Check {
	const path = storePathOf(project.cwd);
	const shown = shownPath(project, path);
	const folder = nearestExisting(dirname(path));
	try {
		// The trailing slash also fails for a file that stands where a folder should.
		accessSync(`${folder}/`, constants.W_OK);
		if (!existsSync(path)) return fine("Store", `The first run will create ${shown}`);
		accessSync(path, constants.W_OK);
	} catch (error) {
		return problem("Store", `${shown} cannot be written (${Object(error).code}).`, MOVE);
	}
	try {
		const [first] = project.engine.checkIntegrity();
		if (first) return problem("Store", `${shown} is damaged: ${first}`, START_AFRESH);
		return fine(
			"Store",
			`${shown} is sound, with ${count(project.engine.runs.list().length, "run")}.`,
		);
	} catch (error) {
		return problem("Store", messageOf(error), STORE_FIXES[Object(error).code] ?? MOVE);
	}
}

export async function checkSettings(project: Project): Promise<Check> {
	const ignored: string[] = [];
	try {
		const keys = Object.keys(await readSettings(project, (text) => ignored.push(text)));
		if (ignored.length > 0) return warning("Settings", ignored.join(" "), "Move it to that file.");
		return fine("Settings", keys.join(", ") || "The defaults.");
	} catch (error) {
		return problem("Settings", messageOf(error), "Correct that file, or remove it.");
	}
}

export async function checkWorkflows(project: Project): Promise<Check> {
	const found = await discoverWorkflows(project);
	const clashing = found.filter(({ ambiguous, scope }) => ambiguous && scope !== "bundled");
	if (clashing.length === 0) return fine("Workflows", `${found.length} found.`);
	const paths = clashing.map(({ specPath }) => shownPath(project, specPath)).join(", ");
	return warning(
		"Workflows",
		`Another workflow has the name of ${paths}.`,
		"Rename one, or run it by its path.",
	);
}
