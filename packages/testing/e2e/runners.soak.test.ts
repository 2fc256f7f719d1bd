import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { useFleet } from "./runners.fixture.ts";
import { bash, editor, useRepository, write } from "./worktrees.fixture.ts";

// Only `scripts/run soak` runs these. runners.test.ts has each fault once, for one task.
const long = it.runIf(process.env.PIW_SOAK === "1");

const TASKS = Array.from({ length: 12 }, (_, n) => `t${n}`);
const STEPS = 8;
const FAULTS = ["runner", "database", "runner", "owner", "drain", "freeze"];

long(
	"keeps every answered call of a dozen tasks, once, while runners, the database and the owner fail",
	async (test) => {
		const fleet = await useFleet(test);
		const answered = {};
		let allowed = 0;
		const stages = TASKS.map((id) => editor(id, { after: [], worktreePolicy: "on" }));
		const box = await useRepository(stages, {
			tasks: {
				*"*"(key) {
					const id = key.split(".")[0];
					const lines = [];
					for (let step = 0; step < STEPS; step++) {
						const file = write(`${id}/${step}.txt`, "written\n");
						// The owner's death may interrupt it, and then only the model may repeat it.
						if ((yield file).includes("outcome is unknown")) yield file;
						const gate = `until [ -e '${fleet.mailbox}/${step}.go' ]; do sleep 0.3; done`;
						const said = yield bash(
							`echo ${step} >> ${id}/log; echo ${id}.${step} >> '${fleet.mailbox}/ran'; ${gate}`,
						);
						if (!said.includes("outcome is unknown")) lines.push(`${step}\n`);
					}
					answered[id] = lines.join("");
				},
			},
		});
		let count = 0;
		const start = () => fleet.start(`r${++count}`, ["--slots", "4"]);
		const runners = await Promise.all([start(), start(), start(), start()]);
		let owner = box.startPiw(["run", "w", "Go."], { env: fleet.env });
		await fleet.holders("ran", TASKS.length);

		for (const fault of FAULTS) {
			// The fault meets calls, answers and files on their way.
			fleet.release(allowed++);
			await sleep(150 * allowed);
			if (fault === "database") {
				await fleet.postgres.stop();
				await sleep(5_000);
				await fleet.postgres.start();
			} else if (fault === "owner") {
				await owner.kill();
				owner = box.startPiw(["resume", "last"], { env: fleet.env });
			} else {
				const runner = runners.shift();
				if (fault === "freeze") {
					process.kill(runner.pid, "SIGSTOP");
					await sleep(16_000);
					process.kill(runner.pid, "SIGCONT");
				} else void runner.kill(fault === "drain" ? "SIGTERM" : "SIGKILL");
				runners.push(await start());
			}
			await sleep(4_000);
		}
		while (allowed < STEPS) fleet.release(allowed++);
		const { exitCode, stdout } = await owner.done;
		expect(exitCode, stdout).toBe(0);

		await box.piw(["apply", "last"]);
		const files = box.files();
		for (const id of TASKS) {
			const kept = files[`${id}/log`].match(/.\n/g);
			expect(kept, id).toEqual([...new Set(kept)].sort());
			expect(kept, id).toEqual(expect.arrayContaining(answered[id].match(/.\n/g)));
			for (let step = 0; step < STEPS; step++) expect(files[`${id}/${step}.txt`]).toBe("written\n");
		}
		const ran = (await box.sh(`cat '${fleet.mailbox}/ran'`)).split("\n");
		expect(ran).toEqual([...new Set(ran)]);
		await expect.poll(() => fleet.rowsLeft(), { interval: 1_000 }).toBe("");
	},
	900_000,
);

long(
	"routes by label, starts a workflow's own command again, and gives up a task that loses every runner",
	async (test) => {
		const fleet = await useFleet(test);
		const command = `echo $RUNNER >> where.txt; ${fleet.hold("held")}`;
		const box = await useRepository([
			{ id: "a", type: "shell", command, worktreePolicy: "on", keepChanges: true, runsOn: "gpu" },
		]);
		const plain = await fleet.start("plain");
		const first = box.startPiw(["run", "w", "Go."], { env: fleet.env });
		await first.waitForOutput("no runner has the label gpu");
		for (const count of [1, 2, 3, 4]) {
			const runner = await fleet.start(`gpu${count}`, ["--label", "gpu"]);
			await fleet.holders("held", count);
			await runner.kill();
		}
		expect((await first.done).stdout).toContain("4 runners in a row were lost");

		fleet.release("held");
		await fleet.start("last", ["--label", "GPU"]);
		expect((await box.piw(["resume", "last"], { env: fleet.env })).exitCode).toBe(0);
		await box.piw(["apply", "last"]);
		expect(box.read("where.txt")).toBe("last\n");
		expect(plain.output.stderr).not.toContain("Took");
	},
	600_000,
);
