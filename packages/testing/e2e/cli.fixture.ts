import { globSync } from "node:fs";
import { join } from "node:path";
import { waitFor } from "../src/index.ts";

/** The key of the stage task that a request belongs to. */
export const taskOf = (request) => /You are task (\S+) /.exec(request.messages[0].text)[1];

export const asked = (box, from = 0) => box.model.requests.slice(from).map(taskOf);

export const statusOf = async (box, run = "last") => (await box.piwJson(["status", run])).json;

/** The store of the sandbox's one project. */
export const storeOf = ({ agentDir }) => globSync(join(agentDir, "piw/projects/*/state.sqlite"))[0];

/** Polls the newest run from a second process until it passes the test. */
export const untilRun = (box, test) =>
	waitFor(async () => {
		const view = await statusOf(box);
		return !view.error && test(view) && view;
	});

/** A project whose workflow `w` is these stages. */
export const stageFiles = (stages) => ({
	"workflows/w.json": {
		schemaVersion: 1,
		defaults: { agent: "scout", readOnly: true, tools: ["read"] },
		artifactGraph: { stages },
	},
});

export const stage = (id, type = "single", more = {}) => ({
	id,
	type,
	prompt: `Do ${id}.`,
	...more,
});

export const fanOut = (id, source) => ({
	id,
	type: "foreach",
	from: { source, path: "$.items" },
	each: { prompt: "Check the item." },
});

/** A fan-out over `count` items that a helper lists, so that every request is an item's. */
export const itemFiles = (count, ...later) => ({
	...stageFiles([
		{ id: "list", support: { uses: "./list.mjs" } },
		fanOut("scan", "list"),
		...later,
	]),
	"workflows/list.mjs": `export default () => ({ digest: "Items.", items: Array.from({ length: ${count} }, (_, i) => ({ id: "i" + i })) });`,
});
