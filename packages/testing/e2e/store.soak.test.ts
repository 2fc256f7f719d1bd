import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { piwCommand } from "../src/index.ts";
import { storeOf } from "./cli.fixture.ts";
import { ARCHIVES, OLD_STORE, useArchive } from "./stored-runs.fixture.ts";
import { filesOf } from "./worktrees.fixture.ts";

const INJECTOR = fileURLToPath(new URL("fault-injector.fixture.ts", import.meta.url));
const IS_LONG = process.env.PIW_SOAK === "1";
const ARCHIVE = "format-1-worktrees.tar.gz";
const FAULTS = ["kill", "cut", "full"];
const DISKS = ["the same disk", ...(existsSync("/dev/shm") ? ["another disk"] : [])];

it.for(DISKS)(
	"moves a format 1 store whole to %s, whichever step of an earlier try failed",
	{ timeout: IS_LONG ? 3_600_000 : 120_000 },
	async (disk) => {
		const box = await useArchive(ARCHIVE);
		const agentDir = mkdtempSync(join(disk === "another disk" ? "/dev/shm" : box.root, "piw-"));
		onTestFinished(() => rmSync(agentDir, { recursive: true }));
		const log = join(box.root, "steps.log");
		const env = { PI_CODING_AGENT_DIR: agentDir, PIW_FAULT_LOG: log };
		const spoiled = (fault) =>
			box.run(piwCommand(["status"]).toSpliced(1, 0, "--import", INJECTOR), {
				env: { ...env, PIW_FAULT: fault },
			});
		const worktrees = filesOf(join(box.project, dirname(OLD_STORE), "worktrees"));
		const [name] = Object.keys(worktrees).flatMap((file) => /(.*)\.in-use$/.exec(file)?.[1] ?? []);
		const { view } = box.expected.runs[0];

		await spoiled("0 none");
		const steps = readFileSync(log, "utf8").trim().split("\n");
		if (IS_LONG) console.log(`${disk}: ${steps.length} steps`);
		const all = steps.flatMap((_, index) => FAULTS.map((fault) => `${index + 1} ${fault}`));
		const seed = Number(process.env.PIW_SEED ?? 12);
		const some = await fc.sample(fc.noBias(fc.constantFrom(...all)), { seed, numRuns: 2 });
		for (const fault of IS_LONG ? all : some) {
			const restore = 'find . "$1" -mindepth 1 -delete; tar -xzf "$0"';
			await box.run(["sh", "-ec", restore, join(ARCHIVES, ARCHIVE), agentDir]);
			await spoiled(fault);
			const { json } = await box.piwJson(["inspect", view.runId, "--results"], { env });
			expect(json, fault).toMatchObject(view);
			const moved = join(dirname(storeOf({ agentDir })), "worktrees");
			expect(filesOf(moved), fault).toEqual(worktrees);
			expect(box.read(`.git/worktrees/${name}/gitdir`), fault).toBe(`${moved}/${name}/.git\n`);
			expect(existsSync(join(box.project, OLD_STORE)), fault).toBe(false);
		}
	},
);
