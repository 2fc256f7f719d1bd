import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ARCHIVES, useArchive } from "./stored-runs.fixture.ts";

const archives = readdirSync(ARCHIVES).filter((name) => name.endsWith(".tar.gz"));

it.for(archives)("opens every run in %s whole, and finishes the unfinished", async (archive) => {
	const { read, expected, ...box } = await useArchive(archive);
	const { runs, unfinished, applies = [] } = expected;
	const first = await Promise.all([1, 2, 3].map(() => box.piwJson(["status"])));
	expect(first.map(({ json }) => json.runs?.length ?? json)).toEqual(Array(3).fill(runs.length));
	expect(existsSync(join(box.project, ".pi/workflows/.state"))).toBe(false);
	expect((await box.piwJson(["supervise", "--all"])).json.runs).toEqual([]);

	for (const { view, events } of runs) {
		const inspected = await box.piwJson(["inspect", view.runId, "--results"]);
		const listed = await box.piw(["events", view.runId]);
		expect(inspected.json).toMatchObject(view);
		expect(listed.stdout.trim().split("\n").map(JSON.parse)).toMatchObject(events);
	}

	for (const { args, asks } of unfinished) {
		const before = box.model.requests.length;
		const { json } = await box.piwJson(args);
		expect(json, args.join(" ")).toMatchObject({ status: "completed" });
		const opening = box.model.requests.slice(before).filter(({ messages }) => messages.length < 2);
		expect(opening, args.join(" ")).toHaveLength(asks);
	}

	for (const { runId, files: all } of applies) {
		// A task that was cut short in format 1 starts afresh, and its first try gets a ref of its own.
		const { "cut.txt": cut, ...files } = all;
		if (cut) {
			const refs = ["for-each-ref", "--format=%(refname)", `refs/piw/${runId}/task/*-earlier-*`];
			const ref = (await box.run(["git", ...refs])).stdout.trim();
			expect((await box.run(["git", "show", `${ref}:cut.txt`])).stdout).toBe(cut);
		}
		const { json } = await box.piwJson(["apply", runId]);
		const written = [...json.added, ...json.changed].map((name) => [name, read(name)]);
		expect([Object.fromEntries(written), json.deleted]).toEqual([files, []]);
	}
});
