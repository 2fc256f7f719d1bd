import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { useSandbox, waitFor } from "../src/index.ts";

it("calls notify for a detached run, and again after a crash or a failure until it succeeds", async () => {
	const script = `export const meta = { name: "quick", description: "Ends at once." };\nreturn 1;`;
	const box = await useSandbox({ resident: false, files: { "quick.js": script } });
	const setNotify = (notify: string) =>
		writeFileSync(join(box.agentDir, "piw.json"), JSON.stringify({ notify }));
	const file = join(box.agentDir, "told");
	const told = () =>
		existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];

	setNotify("cat >> told; sleep 60");
	const running = box.startPiw(["run", "quick.js"]);
	await waitFor(() => told().length === 1);
	await box.piw(["status"]);
	expect(told()).toHaveLength(1);
	await running.kill();

	setNotify("cat >> told; exit 1");
	expect((await box.piw(["status"])).stderr).toContain("notify command failed");
	setNotify("cat >> told");
	await box.piw(["status"]);
	expect(told()).toEqual([told()[0], told()[0], told()[0]]);

	const { json } = await box.piwJson(["run", "quick.js", "--detach"]);
	await waitFor(() => told().length >= 4);
	expect(told().slice(3).map(JSON.parse)).toMatchObject([
		{ event: "completed", runId: json.runId },
	]);
});
