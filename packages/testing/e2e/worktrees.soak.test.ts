import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { piwCommand, waitFor } from "../src/index.ts";
import { shell, useRepository } from "./worktrees.fixture.ts";

const INJECTOR = fileURLToPath(new URL("fault-injector.fixture.ts", import.meta.url));
const SEED = Number(process.env.PIW_SEED ?? 12);
const IS_LONG = process.env.PIW_SOAK === "1";
const TIMEOUT = { timeout: IS_LONG ? 7_200_000 : 120_000 };

// Each command gives the same files when it runs twice, as one that is cut short may.
const STAGES = [
	shell("one", "echo new > a.txt; rm -rf old; mkdir -p new; echo new > new/b.txt; chmod +x run.sh"),
	shell("two", "cat a.txt draft.txt > both.txt; ln -sf a.txt link"),
];
const CHANGES = {
	"a.txt": "new\n",
	"old/c.txt": undefined,
	"new/b.txt": "new\n",
	"run.sh": "executable true\n",
	"both.txt": "new\nmine\n",
	link: "-> a.txt",
};

async function useProject() {
	const files = { "a.txt": "old\n", "old/c.txt": "old\n", "run.sh": "true\n", "mine.txt": "old\n" };
	const box = await useRepository(STAGES, { files });
	await box.sh("echo mine > draft.txt; echo staged > mine.txt; git add mine.txt");
	const stateOfGit = () => box.sh("git for-each-ref refs/heads refs/stash; git ls-files --stage");
	const before = box.files();
	const gitBefore = await stateOfGit();
	const spoiled = (args, fault) =>
		box.run(piwCommand(args).toSpliced(1, 0, "--import", INJECTOR), {
			env: { PIW_FAULT: fault, PIW_FAULT_LOG: `${box.root}/steps.log` },
		});
	return {
		...box,
		before,
		after: JSON.parse(JSON.stringify({ ...before, ...CHANGES })),
		expectSoundGit: async (where) =>
			expect(await stateOfGit(), where).toBe(gitBefore + (await box.git("fsck", "--no-dangling"))),
		/** Runs the command with each fault at each step, or in the short form at one step for each. */
		async *faultsIn(args, faults) {
			const restore =
				'find . "$HOME/.pi/agent/piw" -mindepth 1 -delete; cp -a ../saved/project/. .';
			await box.sh(`mkdir -p ../saved "$HOME/.pi/agent/piw"; cp -a . ../saved/project
				cp -a "$HOME/.pi/agent/piw" ../saved/piw`);
			expect((await spoiled(args, "0 none")).exitCode).toBe(0);
			const steps = (await box.sh("cat ../steps.log")).trim().split("\n");
			if (IS_LONG) console.log(`${args.join(" ")}: ${steps.length} steps`);
			const anyStep = fc.integer({ min: 1, max: steps.length });
			const some = await fc.sample(fc.noBias(anyStep), { seed: SEED, numRuns: faults.length });
			const cases = IS_LONG
				? steps.flatMap((_, index) => faults.map((fault) => [index + 1, fault]))
				: faults.map((fault, index) => [some[index], fault]);
			for (const [at, fault] of cases) {
				await box.sh(`${restore}; cp -a ../saved/piw/. "$HOME/.pi/agent/piw"`);
				const result = await spoiled(args, `${at} ${fault}`);
				const where = `${fault} at step ${at} (${steps[at - 1]}):\n${result.stdout}${result.stderr}`;
				yield { ...result, fault, where };
			}
		},
	};
}

const FAULTS = ["kill", "fail", "cut", "full"];

it("leaves the user's files alone and loses no work, whatever a run meets", TIMEOUT, async () => {
	const box = await useProject();
	const run = ["run", "w", "Go."];
	for await (const { exitCode, where } of box.faultsIn(run, FAULTS)) {
		expect.soft(box.files(), where).toEqual(box.before);
		if (exitCode !== 0) {
			const { json } = await box.piwJson(["status", "last"]);
			if (json.status !== "completed") await box.piw(json.runId ? ["resume", "last"] : run);
		}
		const { stdout, stderr } = await box.piw(["apply", "last"]);
		expect.soft(box.files(), where + stdout + stderr).toEqual(box.after);
		await box.expectSoundGit(where);
	}
});

it.for(["apply last", "apply --undo"])("does all of %s or none of it", TIMEOUT, async (line) => {
	const box = await useProject();
	await box.runs();
	const isUndo = line.endsWith("--undo");
	if (isUndo) await box.piw(["apply", "last"]);
	const [from, to] = isUndo ? [box.after, box.before] : [box.before, box.after];
	const isAt = async (state) => isDeepStrictEqual(box.files(), state);
	const args = line.split(" ");
	for await (const { exitCode, fault, where } of box.faultsIn(args, [...FAULTS, "power"])) {
		if (exitCode === 0) expect.soft(box.files(), where).toEqual(to);
		// After a kill, a watcher puts the files back. After a loss of power, the next command does.
		else if (fault !== "power") {
			const isWhole = async () => (await isAt(from)) || isAt(to);
			await waitFor(
				() => isWhole().catch(() => false),
				() => `whole files after ${where}`,
			);
		}
		const again = isUndo && (await isAt(to)) ? undefined : await box.piw(args);
		expect.soft(box.files(), `${where}${again?.stdout}${again?.stderr}`).toEqual(to);
		await box.expectSoundGit(where);
	}
});
