import { describe, expect, it } from "vitest";
import { WEB_TOOL_NAMES } from "../index.ts";
import { redirect, startRun, startSite, status } from "../site.fixture.ts";

const FILLER = "Waves roll in. ".repeat(100);
const FACT = "The Moon pulls 2.2 times harder than the Sun.";
const PAGE = `<title>Tides</title><p>${FILLER}${FACT} ${FILLER}`;

it("publishes each tool with one flat object as its schema", () => {
	expect(startRun().tools()).toMatchObject(
		WEB_TOOL_NAMES.map((name) => ({ name, parameters: { type: "object" } })),
	);
});

describe("workflow_web_search", () => {
	const hit = (path) => ({ url: `https://a.test/${path}`, title: path, snippet: FILLER });

	it("merges its queries into short candidates, and keeps them when one query fails", async () => {
		const search = async (query) => {
			if (query === "bad") throw new Error("quota");
			return { hits: [hit("shared"), hit(query), { ...hit(""), url: "javascript:1" }, hit("4th")] };
		};
		const task = startRun(undefined, { search }).task();
		const reply = await task.search({ query: "", queries: ["x", "y", "bad"], numResults: 3 });
		expect(reply).toMatchObject({
			status: "partial",
			tool: "workflow_web_search",
			candidates: ["shared", "x", "y"].map((title) => ({ title, domain: "a.test" })),
			failures: [{ query: "bad", code: "search_failed", message: "quota" }],
			budget: { limit: 12_000, used: 720, remaining: 11_280, truncated: false },
		});
	});

	it("tells the agent what to report when there is no provider", async () => {
		const reply = await startRun().task().search({ query: "tides" });
		expect(reply).toMatchObject({ status: "blocked", code: "no_web_provider", isError: true });
		expect(reply.next).toContain("verification_blocked");
	});

	it.each([{}, { queries: [" "] }, { query: 1 }, { query: "a", numResults: 99 }])(
		"refuses %j",
		async (input) => {
			expect((await startRun().task().search(input)).code).toBe("invalid_params");
		},
	);
});

describe("workflow_web_fetch_source", () => {
	it("returns a card with an opaque ref and a short preview", async () => {
		const site = await startSite({ "/": PAGE });
		const { card } = await startRun(site)
			.task()
			.fetch({ url: site.url("/"), urls: [] });
		expect(card).toMatchObject({
			sourceRef: expect.stringMatching(/^wsrc_[0-9a-f]{32}$/),
			domain: "127.0.0.1",
			title: "Tides",
			preview: FILLER.slice(0, 800),
			textChars: 3_045,
			fullContentCached: true,
			duplicate: false,
			budget: { used: 800 },
		});
	});

	it("previews a page's prose, not the menu above it", async () => {
		const site = await startSite({ "/": `${"<div>Menu item</div>".repeat(100)}${PAGE}` });
		const { card } = await startRun(site)
			.task()
			.fetch({ url: site.url("/") });
		expect(card.preview).toBe(FILLER.slice(0, 800));
	});

	it("gives each URL of a batch its own result", async () => {
		const site = await startSite({ "/a": "one", "/b": "two", "/down": status(503) });
		const task = startRun(site).task();
		const urls = ["/a", "/gone", "/a#again", "/down"].map(site.url);
		const reply = await task.fetch({ urls, titles: ["First"] });
		expect(reply).toMatchObject({
			status: "partial",
			cards: [{ title: "First", preview: "one" }],
			results: [
				{ index: 0, status: "ok", cardIndex: 0 },
				{ index: 1, status: "missing", code: "not_found" },
				{ index: 2, status: "ok", cardIndex: 0 },
				{ index: 3, status: "blocked" },
			],
			next: expect.stringContaining("verification_blocked"),
		});
		const titled = await task.fetch({ sources: [{ url: site.url("/b"), title: "Second" }] });
		expect(titled).toMatchObject({ status: "ok", cards: [{ title: "Second" }] });
		expect((await task.fetch({ urls: [site.url("/gone")] })).status).toBe("failed");
	});

	it("names each result by the URL that was asked for, also when it leads to a cached page", async () => {
		const site = await startSite({ "/a": "one", "/old": redirect("/a") });
		const task = startRun(site).task();
		await task.fetch({ url: site.url("/a") });
		const urls = ["/old", "/a#part"].map(site.url);
		expect((await task.fetch({ urls })).results.map(({ url }) => url)).toEqual(urls);
	});

	it("leaves most of the budget for reading after a full batch", async () => {
		const paths = Array.from({ length: 20 }, (_, n) => `/${n}`);
		const site = await startSite(Object.fromEntries(paths.map((path) => [path, PAGE])));
		const task = startRun(site).task();
		const urls = paths.map(site.url);
		expect((await task.fetch({ urls })).budget.used).toBe(2_400);
		expect((await task.fetch({ urls, url: urls[0] })).code).toBe("invalid_params");
	});
});

describe("workflow_web_source_read", () => {
	async function reading() {
		const site = await startSite({ "/": PAGE });
		const run = startRun(site);
		const { sourceRef } = await run.check(site.url("/"));
		const task = run.task();
		return { run, sourceRef, read: (input) => task.read({ sourceRef, ...input }) };
	}

	it("shows a match among whole words, with its offsets", async () => {
		const { run, sourceRef, read } = await reading();
		const reply = await read({ query: FACT });
		expect(reply).toMatchObject({ status: "ok", matchType: "exact", candidateOnly: false });
		expect(reply.quote).toMatch(/^(Waves|roll|in\.) .*Moon pulls.* (Waves|roll|in\.)$/);
		const { text } = await run.read(sourceRef);
		expect(text.slice(reply.startOffset, reply.endOffset)).toBe(reply.quote);
	});

	it("starts a clipped passage at the match", async () => {
		const reply = await (await reading()).read({ exact: FACT, maxChars: 14 });
		expect(reply).toMatchObject({ status: "truncated", quote: "The Moon pulls" });
		expect(reply.next).toContain("smaller queries");
	});

	it("answers each read of a batch, and calls a term match only a candidate", async () => {
		const reply = await (await reading()).read({
			reads: [{ claim: "Lunar pull", terms: ["moon", "lunar"] }, { claim: "It pulls harder" }],
			queries: ["the MOON pulls"],
			exactTexts: ["The Moon pulls 3 times harder"],
		});
		expect(reply).toMatchObject({
			status: "partial",
			results: [
				{ status: "candidate", candidateOnly: true, missingTerms: ["lunar"], coverageRatio: 0.5 },
				{ status: "candidate", matchedTerms: ["harder", "pulls"] },
				{ status: "ok", matchType: "normalized" },
				{ index: 3, status: "not_found" },
			],
		});
	});

	it("offers the nearest passage for keywords or a misquote, and never as a match", async () => {
		const { results } = await (await reading()).read({
			queries: ["moon harder pulls", "The Moon pulls 3 times harder", "moon cheese recipes"],
		});
		expect(results).toMatchObject([
			{ status: "candidate", quote: expect.stringContaining(FACT) },
			{ status: "candidate", candidateOnly: true, missingTerms: ["3"] },
			{ status: "not_found" },
		]);
	});

	it("runs out of budget for one task alone", async () => {
		const { run, sourceRef, read } = await reading();
		const queries = Array(20).fill(FACT);
		await read({ queries });
		const { results, budget } = await read({ queries });
		expect([...new Set(results.map(({ status }) => status))]).toEqual([
			"ok",
			"truncated",
			"budget_exhausted",
		]);
		expect(results.find(({ status }) => status === "truncated").quote).toMatch(/^The Moon/);
		expect(results.at(-1)).not.toHaveProperty("quote");
		expect(results.at(-1).next).toContain("fresh task");
		expect(budget).toEqual({ limit: 12_000, used: 12_000, remaining: 0, truncated: true });
		expect((await run.task().read({ sourceRef, query: FACT })).status).toBe("ok");
	});

	it("refuses an unknown ref, and a read of nothing", async () => {
		const { read } = await reading();
		for (const sourceRef of [`wsrc_${"0".repeat(32)}`, "../index/000001"]) {
			expect((await read({ sourceRef, query: FACT })).code).toBe("source_not_found");
		}
		expect((await read({})).code).toBe("invalid_params");
		expect((await read({ reads: [{ maxChars: 5 }] })).code).toBe("invalid_params");
	});
});
