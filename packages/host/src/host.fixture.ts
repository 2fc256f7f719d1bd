import { useSandbox } from "@piw/testing";
import { onTestFinished, vi } from "vitest";
import { createHost } from "./index.ts";

/** A graph whose one node runs `body`. */
export function graphFile(name, body = "return c.input;", head = "") {
	return `import { action, defineWorkflow } from "@piw/engine";${head}
export default defineWorkflow({
	name: "${name}", startAt: "only", edges: [], exits: { done: { from: "only" } },
	nodes: { only: action({ async run(c) { ${body} } }) },
});`;
}

/** A graph that runs until it is aborted, unless the project has a file named `go`. */
export const HELD = graphFile(
	"held",
	`if (!existsSync(c.cwd + "/go")) await once(c.signal, "abort"); return "done";`,
	`import { existsSync } from "node:fs"; import { once } from "node:events";`,
);

/** Leaves a file named `imported` in the project when its module is evaluated. */
export const TRIPWIRE = `import { writeFileSync } from "node:fs";
writeFileSync(new URL("../../imported", import.meta.url), "");`;

export const spec = (stages, more = {}) => ({
	schemaVersion: 1,
	artifactGraph: { stages },
	...more,
});

/** A stage bundle of one helper, which needs no model. */
export function helperBundle(name, control = "{}") {
	return {
		[`.pi/workflows/${name}/spec.json`]: spec([{ id: "work", support: { uses: "./work.mjs" } }], {
			name,
		}),
		[`.pi/workflows/${name}/work.mjs`]: `export default ({ context }) => ({ schema: "x", digest: "ok", ...${control} });`,
	};
}

export async function useHost(files = {}, commandPrefix = "piw") {
	const box = await useSandbox({ files });
	vi.stubEnv("XDG_CACHE_HOME", box.env.XDG_CACHE_HOME);
	const open = (cwd = box.project, agentDir = box.agentDir, options = {}) => {
		const host = createHost({ cwd, agentDir, commandPrefix, ...options });
		onTestFinished(() => host.close());
		const start = (input, caller = {}) =>
			host.execute(input, { by: "person", log: (text) => logged.push(text), ...caller });
		/** Stays until the command's run stops. */
		const piw = async (input, caller) => {
			const result = await start(input, caller);
			return result.handle?.done ?? result;
		};
		return { host, start, piw };
	};
	const logged = [];
	return { ...box, ...open(), open, logged };
}
