import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, symlink } from "node:fs/promises";
import { createServer } from "node:http";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { useSandbox } from "@piw/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { useWorker } from "./conformance/harness.fixture.ts";
import { conformanceTests } from "./conformance/suite.fixture.ts";

describe("the session worker", () => conformanceTests("session"));

const source = (path: string) => fileURLToPath(new URL(path, import.meta.url));

it("ends the guards' session after an agent has failed to open", async () => {
	const { box, worker } = await useWorker("session");
	const mark = join(box.home, "ended");
	await box.write({
		[join(box.agentDir, "extensions/guard.ts")]: `import { writeFileSync } from "node:fs";
		export default (pi) => {
			pi.on("tool_call", () => {});
			pi.on("session_shutdown", () => writeFileSync(${JSON.stringify(mark)}, ""));
		};`,
	});
	const host = { tools: [], history: [{ role: "user", data: { entries: null } }] };
	await expect(worker.open({ cwd: box.project }, host)).rejects.toThrow();
	await expect.poll(() => existsSync(mark)).toBe(true);
});

it("runs from sources inside node_modules, on the Pi on PATH, and says when there is none", async () => {
	const box = await useSandbox();
	const copy = join(box.home, "node_modules/piw/src");
	await cp(source("."), copy, { recursive: true });
	for (const name of Object.keys(manifest.dependencies)) {
		const link = join(box.home, "node_modules", name);
		await mkdir(dirname(link), { recursive: true });
		await symlink(source(`../node_modules/${name}`), link);
	}
	await box.write({
		[join(copy, "index.ts")]: 'export { createWorker } from "./create-worker.ts";',
		"main.mjs": `
			import { createJiti } from ${JSON.stringify(import.meta.resolve("jiti"))};
			const jiti = createJiti(import.meta.url, { fsCache: process.env.XDG_CACHE_HOME });
			await jiti.import(${JSON.stringify(join(copy, "conformance/owner.fixture.ts"))});`,
	});
	const run = async (worker: string, env = {}) =>
		(await box.run([process.execPath, "main.mjs", worker], { env: { PIW_PI_PATH: "", ...env } }))
			.stderr;
	expect(await run("process")).toBe('{"text":"ok"}\n');
	expect(await run("session")).toBe('{"text":"ok"}\n');
	expect(await run("session", { PATH: "" })).toContain(
		"Agents need Pi, which is not installed. Run `npm install -g @earendil-works/pi-coding-agent`",
	);
});

it("sends requests through the proxy in Pi's settings", async () => {
	const tunnels: string[] = [];
	const proxy = createServer().on("connect", (request, client) => {
		tunnels.push(request.url);
		const upstream = connect(Number(new URL(box.model.baseUrl).port), "127.0.0.1");
		client.write("HTTP/1.1 200 OK\r\n\r\n");
		for (const socket of [client, upstream]) socket.on("error", () => {});
		client.pipe(upstream).pipe(client);
	});
	await once(proxy.listen(0, "127.0.0.1"), "listening");
	onTestFinished(() => void proxy.close());
	const httpProxy = `http://127.0.0.1:${proxy.address().port}`;
	const box = await useSandbox({ piSettings: { httpProxy } });

	const owner = source("./conformance/owner.fixture.ts");
	const { stderr } = await box.run([process.execPath, "--conditions=piw-source", owner, "session"]);
	expect(stderr).toBe('{"text":"ok"}\n');
	expect(tunnels).toEqual([new URL(box.model.baseUrl).host]);
});
