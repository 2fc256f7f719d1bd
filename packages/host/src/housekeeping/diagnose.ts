import { messageOf } from "@piw/engine";
import type { PiHost } from "@piw/workers";
import { checkSettings, checkSqlite, checkStore, checkWorkflows } from "../operations/doctor.ts";
import type { Project } from "../project/folders.ts";
import { type Check, problem } from "./check.ts";
import { checkFd, checkGit, checkNode, checkRipgrep } from "./check-programs.ts";

type Checker = (project: Project, pi?: PiHost) => Check | Promise<Check | Check[]>;

const CHECKERS: Record<string, Checker> = {
	Node: checkNode,
	async SQLite(project) {
		const driver = await checkSqlite();
		return driver.status === "ok" ? [driver, checkStore(project)] : driver;
	},
	Settings: checkSettings,
	Workflows: checkWorkflows,
	Pi: async (project, pi) => (await import("./check-pi.ts")).checkPi(project, pi),
	git: checkGit,
	rg: checkRipgrep,
	fd: checkFd,
};

/** Makes every check, whatever the others find. Never rejects. */
export async function diagnose(project: Project, pi: PiHost | undefined): Promise<Check[]> {
	const checks = Object.entries(CHECKERS).map(async ([name, check]) => {
		try {
			return await check(project, pi);
		} catch (error) {
			return problem(name, `Could not be checked: ${messageOf(error)}`, "Install piw again.");
		}
	});
	return (await Promise.all(checks)).flat();
}
