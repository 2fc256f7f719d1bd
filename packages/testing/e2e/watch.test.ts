import { appendFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox } from "../src/index.ts";

it("watches a log through kill -9 and a rotation to the job's end, with no model", async () => {
	const box = await useSandbox({ files: { "train.log": "step 10/100\n" } });
	const log = join(box.project, "train.log");
	const input = JSON.stringify({ log: "train.log", doneText: "Saved", everySeconds: 0.1 });
	const running = box.startPiw(["run", "watch", "--input-json", input]);
	await running.waitForOutput("10/100");
	await running.kill();

	renameSync(log, `${log}.1`);
	appendFileSync(log, "step 100/100\nSaved\n");
	const { json, exitCode, stderr } = await box.piwJson(["resume", "last"]);
	expect(exitCode).toBe(0);
	expect(stderr).toContain("train.log has finished at 100/100");
	expect(json.progress).toMatchObject([{ data: { status: "completed", completed: 100 } }]);
	expect(box.model.requests).toEqual([]);
});

it("polls a command that is given as plain text, and exits 1 when the job fails", async () => {
	const status = { schema: "pi-workflows.progress.v1", status: "failed" };
	const update = { type: "progress", key: "overall", data: status };
	const box = await useSandbox({ files: { "job status": JSON.stringify(update) } });
	const { exitCode, stderr } = await box.piw(["run", "watch", 'tail -n1 "job status"']);
	expect(exitCode).toBe(1);
	expect(stderr).toContain('tail -n1 "job status" has failed');
});

it("leaves a Pi conversation free while it watches, and notifies there without a turn", async () => {
	const report = (status: string) => ({
		status: JSON.stringify({
			type: "progress",
			key: "overall",
			data: { schema: "pi-workflows.progress.v1", status, completed: 3, total: 9, unit: "rows" },
		}),
	});
	const box = await useSandbox({ files: report("running"), script: () => "Hello." });
	const pi = await box.piRpc();
	const input = JSON.stringify({ command: "tail -n1 status", everySeconds: 0.1 });
	await pi.prompt(`/workflow watch --input-json ${input}`);
	await pi.waitFor(({ widgetLines }) => String(widgetLines).includes("3/9 rows"));
	await pi.prompt("Are you there?");
	await box.write(report("completed"));
	const { message } = await pi.waitFor(
		({ message }) => message?.customType === "pi-workflows-notification",
	);
	expect(message.content).toContain("tail -n1 status has finished");
	expect(box.model.requests.map(({ prompt }) => prompt)).toEqual(["Are you there?"]);
});
