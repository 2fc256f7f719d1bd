import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SHARED_CACHE } from "@piw/testing";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { createRunWeb } from "./run-web.ts";

// The real pi-web-access, with a SearXNG and a site of our own on loopback as its only world.

const LONG_TEXT = `${"Waves roll in. ".repeat(1_500)}The end is near.`;
const requests = [];
const held = Promise.withResolvers();
let home: string;
let origin: string;

const server = createServer((request, response) => {
	const { pathname, searchParams } = new URL(request.url, origin);
	const query = searchParams.get("q");
	requests.push(query ?? pathname);
	if (query === "hang") return held.resolve(response);
	if (query === "broken" || pathname === "/down") return response.writeHead(503).end();
	if (!query) return response.writeHead(200, { "content-type": "text/plain" }).end(LONG_TEXT);
	const results = [{ url: `${origin}/found`, title: "Tides", content: `All about ${query}` }];
	return response.end(JSON.stringify({ results }));
});

beforeAll(async () => {
	home = await mkdtemp(join(tmpdir(), "piw web "));
	await once(server.listen(0, "127.0.0.1"), "listening");
	origin = `http://127.0.0.1:${server.address().port}`;
});

afterAll(async () => {
	server.close().closeAllConnections();
	await rm(home, { recursive: true });
});

const timesAsked = (path) => requests.filter((each) => each === path).length;

async function startRun({ config = {}, env = {}, pi = {}, stored = new Map(), ...options } = {}) {
	const agentDir = await mkdtemp(join(home, "agent"));
	const settings = {
		provider: "searxng",
		searxngBaseUrl: origin,
		webSearch: { allowedProviders: ["searxng"] },
		fetchRouting: { providers: ["http"] },
		ssrf: { allowRanges: ["127.0.0.1/32"] },
		...config,
	};
	const text = typeof config === "string" ? config : JSON.stringify(settings);
	await writeFile(join(agentDir, "web-search.json"), text);
	await writeFile(join(agentDir, "settings.json"), JSON.stringify(pi));
	const web = createRunWeb({
		documents: {
			document: (name) => stored.get(name),
			documentNames: () => [],
			saveDocument: async (name, content) => void stored.set(name, content),
		},
		agentDir,
		env: { HOME: home, XDG_CACHE_HOME: SHARED_CACHE, PI_OFFLINE: "1", ...env },
		...options,
	});
	onTestFinished(() => web.close());
	const call = (name, input, signal) =>
		web.tools([{ name }])[0].execute(input, { callId: "", signal });
	const search = async (query) => JSON.parse((await call("workflow_web_search", { query })).text);
	return { ...web, call, search, stored };
}

const responseIdOf = ({ text }) => /responseId:? "(\w+)"/.exec(text)[1];

describe("search through pi-web-access", () => {
	it("leads from a query to a quote that a gate accepts", async () => {
		const run = await startRun({ allowPrivateHosts: ["127.0.0.1"] });
		const { candidates } = await run.search("tides");
		expect(candidates).toEqual([
			{ url: `${origin}/found`, title: "Tides", snippet: "All about tides", domain: "127.0.0.1" },
		]);
		await run.call("workflow_web_fetch_source", { url: candidates[0].url });
		const { match } = await run.sources.read(candidates[0].url, { quote: "The end is near." });
		expect(match.matchType).toBe("exact");
	});

	it("searches and fetches through the proxy that Pi's settings name", async () => {
		const seen = [];
		const proxy = createServer((request, response) => {
			seen.push(request.url);
			server.emit("request", request, response);
		});
		await once(proxy.listen(0, "127.0.0.1"), "listening");
		onTestFinished(() => void proxy.close().closeAllConnections());
		const pi = { httpProxy: `http://127.0.0.1:${proxy.address().port}` };
		const run = await startRun({ pi, allowPrivateHosts: ["127.0.0.1"] });
		const { candidates } = await run.search("currents");
		expect((await run.sources.check(candidates[0].url)).status).toBe("ok");
		expect(seen).toEqual([expect.stringContaining("q=currents"), `${origin}/found`]);
	});

	it("serves the legacy searches, and says what to report when the provider fails", async () => {
		const run = await startRun();
		const found = await run.call("web_search", { query: "moon", queries: [] });
		const input = { responseId: responseIdOf(found), queryIndex: 0 };
		expect((await run.call("get_search_content", input)).text).toContain("All about moon");
		expect((await run.call("code_search", { query: "fetch" })).text).toContain("All about fetch");

		expect(await run.search("broken")).toMatchObject({ status: "blocked", code: "search_failed" });
		expect(await run.call("web_search", { query: "broken" })).toEqual({
			text: expect.stringMatching(/503.*verification_blocked/s),
			isError: true,
		});
	});

	it.each([
		["no_web_provider", /PI_OFFLINE/, { provider: undefined }, {}],
		["no_web_provider", /set up/, { provider: undefined, searxngBaseUrl: "" }, { PI_OFFLINE: "" }],
		["missing_web_capability", /turned off/, { tools: { webSearch: { enabled: false } } }, {}],
		["search_failed", /web-search\.json must be valid JSON[^:]*mark\.$/, '{"key": secret}', {}],
	])("answers %s, saying %s", async (code, message, config, env) => {
		expect(await (await startRun({ config, env })).search("unasked")).toMatchObject({
			code,
			message: expect.stringMatching(message),
			next: expect.stringContaining("verification_blocked"),
		});
		expect(timesAsked("unasked")).toBe(0);
	});

	it("hangs up on the provider when the task is aborted", async () => {
		const run = await startRun();
		const task = new AbortController();
		const call = run.call("web_search", { query: "hang" }, task.signal);
		const hungUp = once(await held.promise, "close");
		task.abort(new Error("stopped"));
		await expect(call).rejects.toThrow("stopped");
		await hungUp;
	});
});

describe("the legacy fetch_content", () => {
	it("fetches once, shows the start, and keeps the whole page across a resume", async () => {
		const input = { url: `${origin}/long` };
		const first = await startRun();
		const replies = await Promise.all([1, 2, 3].map(() => first.call("fetch_content", input)));
		expect(replies[0].text).toContain(`Showing 12000 of ${LONG_TEXT.length} characters`);
		expect(replies[0].text).not.toContain("The end");
		await first.close();

		const responseId = responseIdOf(replies[0]);
		expect([...first.stored.keys()]).toEqual([`source-cache/fetch-content/${responseId}.json`]);
		const resumed = await startRun({ stored: first.stored });
		const rest = await resumed.call("get_search_content", { responseId, offset: 12_000 });
		expect(rest.text).toContain("The end is near.");
		expect(await resumed.call("fetch_content", input)).toEqual(replies[0]);
		expect(timesAsked("/long")).toBe(1);
	});

	it("follows both environment switches", async () => {
		const env = {
			PI_WORKFLOW_FETCH_CONTENT_CACHE: "0",
			PI_WORKFLOW_FETCH_CONTENT_INLINE_CHARS: "0",
		};
		const run = await startRun({ env });
		await run.call("fetch_content", { url: `${origin}/fresh` });
		const reply = await run.call("fetch_content", { url: `${origin}/fresh` });
		expect(reply.text).toContain(LONG_TEXT);
		expect([timesAsked("/fresh"), run.stored.size]).toEqual([2, 0]);
		const input = { responseId: responseIdOf(reply), findText: "the end" };
		expect((await run.call("get_search_content", input)).text).toContain("The end is near.");

		const mistyped = await startRun({ env: { PI_WORKFLOW_FETCH_CONTENT_INLINE_CHARS: "12k" } });
		expect(() => mistyped.tools([{ name: "fetch_content" }])).toThrow("must be a whole number");
		expect(mistyped.tools([{ name: "web_search" }])).toHaveLength(1);
	});

	it("shares its cap within a batch, and caches no failure", async () => {
		const run = await startRun({ env: { PI_WORKFLOW_FETCH_CONTENT_INLINE_CHARS: "300" } });
		const urls = [`${origin}/one`, `${origin}/down`, join(home, "private.mp4")];
		const { text, isError } = await run.call("fetch_content", { urls });
		expect(text).toMatch(/Showing 100 of.*503.*Only http and https.*verification_blocked/s);
		expect([isError, run.stored.size]).toEqual([false, 1]);
	});

	it("refuses loopback unless web-search.json allows it", async () => {
		const run = await startRun({ config: { ssrf: undefined } });
		const reply = await run.call("fetch_content", { url: `${origin}/secret` });
		expect(reply).toEqual({ text: expect.stringContaining("Blocked internal"), isError: true });
		expect(timesAsked("/secret")).toBe(0);
	});
});

describe("choosing a task's web tools", () => {
	const names = (run, list) => run.tools(list).map(({ name }) => name);
	const custom = [{ name: "fetch_content", extensions: ["./scraper"] }, { name: "web_search" }];

	it("supplies only those that were asked for and have no provider of their own", async () => {
		const list = [
			{ name: "read" },
			{ name: "workflow_web_search" },
			{ name: "web_search", extensions: ["./search"] },
			{ name: "fetch_content", extensions: ["npm:pi-web-access"] },
		];
		expect(names(await startRun(), list)).toEqual(["workflow_web_search", "fetch_content"]);
	});

	it("refuses a custom fetch_content until the user trusts it", async () => {
		const run = await startRun();
		expect(() => run.tools(custom)).toThrow("trustCustomFetch");
		expect(names(await startRun({ trustCustomFetch: true }), custom)).toEqual(["web_search"]);
	});
});
