import { describe, expect, it } from "vitest";
import { memoryDocuments, redirect, serve, startRun, startSite, status } from "../site.fixture.ts";

describe("the run's source cache", () => {
	it("fetches a URL once for forty tasks, however they spell it", async () => {
		const site = await startSite({ "/page": "text" });
		const run = startRun(site);
		const replies = await Promise.all(
			Array.from({ length: 40 }, (_, n) => run.task().fetch({ url: site.url(`/x/../page#${n}`) })),
		);
		expect(site.requests).toEqual(["/page"]);
		expect(new Set(replies.map(({ card }) => card.sourceRef)).size).toBe(1);
		expect(replies.filter(({ card }) => !card.duplicate)).toHaveLength(1);
	});

	it("fetches a page once when several URLs redirect to it", async () => {
		const site = await startSite({ "/a": redirect("/c"), "/b": redirect("/c"), "/c": "text" });
		const run = startRun(site);
		const checks = await Promise.all(["/a", "/b", "/c"].map((path) => run.check(site.url(path))));
		expect(checks.map(({ url }) => url)).toEqual(Array(3).fill(site.url("/c")));
		expect(site.requests.sort()).toEqual(["/a", "/b", "/c"]);
	});

	it("knows its pages, redirects and lasting failures after a resume", async () => {
		const site = await startSite({ "/old": redirect("/new"), "/new": "text", "/later": "more" });
		const first = startRun(site);
		const { sourceRef } = await first.check(site.url("/old"));
		await first.check(site.url("/gone"));
		await first.close();

		const resumed = startRun(site, { documents: first.documents });
		expect(await resumed.check(site.url("/old"))).toMatchObject({ status: "ok", sourceRef });
		expect((await resumed.check(site.url("/gone"))).status).toBe("missing");
		expect((await resumed.read(sourceRef)).text).toBe("text");
		await resumed.check(site.url("/later"));
		expect(site.requests).toEqual(["/old", "/new", "/gone", "/later"]);

		const { documentNames, document } = first.documents;
		const names = documentNames("web-source-cache/index/");
		expect(names.at(-1)).toBe("web-source-cache/index/000004.json");
		expect(names.map((name) => JSON.parse(document(name)))).toMatchObject([
			{ url: site.url("/new"), file: `sources/${sourceRef}.json`, textChars: 4 },
			{ url: site.url("/old"), redirect: site.url("/new") },
			{ url: site.url("/gone"), code: "not_found" },
			{ url: site.url("/later") },
		]);
	});

	it("tries again after a passing failure, or a redirect to one", async () => {
		const site = await startSite({ "/": redirect("/down"), "/down": status(503) });
		const run = startRun(site);
		expect((await run.check(site.url("/"))).status).toBe("blocked");
		expect(run.documents.stored.size).toBe(0);
		site.routes["/"] = "back";
		expect((await run.check(site.url("/"))).status).toBe("ok");
	});

	it("fetches a host that was refused once the settings allow it", async () => {
		const site = await startSite({ "/": "text" });
		const documents = memoryDocuments();
		expect((await startRun(undefined, { documents }).check(site.url("/"))).status).toBe("blocked");
		expect((await startRun(site, { documents }).check(site.url("/"))).status).toBe("ok");
	});

	it("goes on for the others when the task that asked first is aborted", async () => {
		const held = Promise.withResolvers();
		const site = await startSite({ "/": held.resolve });
		const run = startRun(site);
		const task = new AbortController();
		const first = run.task().fetch({ url: site.url("/") }, task.signal);
		const second = run.check(site.url("/"));
		const response = await held.promise;
		task.abort(new Error("stopped"));
		await expect(first).rejects.toThrow("stopped");
		serve("text")(response);
		expect((await second).status).toBe("ok");
		expect(site.requests).toHaveLength(1);
	});

	it("aborts running and queued fetches when it closes", async () => {
		const paths = Array.from({ length: 12 }, (_, n) => `/${n}`);
		const site = await startSite(Object.fromEntries(paths.map((path) => [path, () => {}])));
		const run = startRun(site);
		const checks = Promise.allSettled(paths.map((path) => run.check(site.url(path))));
		await expect.poll(() => site.requests.length).toBe(8);
		await run.close();
		expect((await checks).map(({ status }) => status)).toEqual(Array(12).fill("rejected"));
		expect([site.requests.length, run.documents.stored.size]).toEqual([8, 0]);
	});

	it("hands out no ref for a page that could not be stored", async () => {
		const site = await startSite({ "/": "text" });
		const saveDocument = () => Promise.reject(new Error("claim lost"));
		const run = startRun(site, { documents: { ...memoryDocuments(), saveDocument } });
		await expect(run.check(site.url("/"))).rejects.toThrow("claim lost");
	});

	it("tells a gate a true quote from an invented one, and never fetches to read", async () => {
		const site = await startSite({ "/": "<p>It&rsquo;s <i>twice</i>\n as fast." });
		const run = startRun(site);
		expect((await run.read(site.url("/"))).status).toBe("not_fetched");
		expect(site.requests).toEqual([]);
		await run.check(site.url("/"));
		const read = (quote) => run.read(site.url("/#top"), { quote });
		expect((await read("it's twice as fast")).match.matchType).toBe("normalized");
		expect(await read("thrice as fast")).not.toHaveProperty("match");
		expect(await read(" ")).not.toHaveProperty("match");
	});
});
