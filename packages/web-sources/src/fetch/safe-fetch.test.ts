import { gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { redirect, serve, startRun, startSite, status } from "../site.fixture.ts";

describe("safe fetch", () => {
	it("never connects to loopback by default, by address or by name", async () => {
		const site = await startSite({ "/": "secret" });
		const run = startRun(undefined, { lookup: async () => ["127.0.0.1"] });
		for (const url of [site.url("/"), `http://innocent.test:${site.port}/`]) {
			expect(await run.check(url)).toMatchObject({ status: "blocked", code: "blocked_url" });
		}
		expect(site.connections).toBe(0);
	});

	it("connects to the address that it checked, without a second lookup", async () => {
		const site = await startSite({ "/": (response, { headers }) => serve(headers.host)(response) });
		const lookup = vi.fn(async () => ["127.0.0.1"]);
		const run = startRun(undefined, { lookup, allowPrivateHosts: ["wiki.test"] });
		const { sourceRef } = await run.check(`http://wiki.test:${site.port}/`);
		expect((await run.read(sourceRef)).text).toBe(`wiki.test:${site.port}`);
		expect(lookup.mock.calls).toEqual([["wiki.test"]]);
	});

	it("checks each redirect anew", async () => {
		const inner = await startSite({ "/": "secret" });
		const site = await startSite({
			"/a": redirect("/b"),
			"/b": redirect(inner.url("/")),
			"/data": redirect("data:text/plain,hello"),
			"/loop": redirect("/loop"),
		});
		const run = startRun(site);
		expect(await run.check(site.url("/a"))).toMatchObject({ code: "blocked_url" });
		expect(await run.check(site.url("/data"))).toMatchObject({ code: "bad_redirect" });
		expect(await run.check(site.url("/loop"))).toMatchObject({ code: "bad_redirect" });
		expect(inner.connections).toBe(0);
	});

	it("follows a page that only refreshes to another, under the same guard", async () => {
		const inner = await startSite({ "/": "secret" });
		const refresh = (content) => `<meta http-equiv="Refresh" content="${content}">`;
		const site = await startSite({
			"/docs/old": `${refresh("0; URL='new?a=1&amp;b=2'")}<p>Redirecting…`,
			"/docs/new?a=1&b=2": "The manual.",
			"/inward": refresh(`0;url=${inner.url("/")}`),
			"/live": `${refresh("30; url=/live")}Scores.`,
			"/article": `${refresh("5; url=/")}${"News. ".repeat(100)}`,
			"/app": `<noscript>${refresh("0; url=/no-js")}</noscript>Hello.`,
		});
		const run = startRun(site);
		expect((await run.check(site.url("/docs/old"))).url).toBe(site.url("/docs/new?a=1&b=2"));
		expect((await run.read(site.url("/docs/old"))).text).toBe("The manual.");
		expect(await run.check(site.url("/inward"))).toMatchObject({ code: "blocked_url" });
		expect(inner.connections).toBe(0);
		for (const url of ["/live", "/article", "/app"].map(site.url)) {
			expect(await run.check(url)).toMatchObject({ status: "ok", url });
		}
	});

	it("follows a redirect that is written in UTF-8", async () => {
		const location = Buffer.from("/café").toString("latin1");
		const site = await startSite({ "/": redirect(location), "/caf%C3%A9": "menu" });
		expect((await startRun(site).check(site.url("/"))).url).toBe(site.url("/caf%C3%A9"));
	});

	it("refuses other schemes, credentials and what is no URL", async () => {
		const site = await startSite();
		const run = startRun(site);
		expect((await run.check("data:text/plain,hello")).code).toBe("blocked_url");
		expect((await run.check(`http://me:pw@${site.host}/`)).code).toBe("blocked_url");
		expect(await run.check("the docs")).toMatchObject({ status: "missing", code: "invalid_url" });
		expect(site.connections).toBe(0);
	});

	it("caps the size after decompression", async () => {
		const body = gzipSync(Buffer.alloc(21 * 2 ** 20, "a"));
		const site = await startSite({
			"/": serve(body, "text/plain", { "content-encoding": "gzip" }),
		});
		const result = await startRun(site).check(site.url("/"));
		expect(result).toMatchObject({ status: "unreadable", code: "too_large" });
	});

	it("gives up on a body or a lookup that never ends", async () => {
		const site = await startSite({ "/": (response) => response.write("more to come") });
		const run = startRun(site, { timeoutMs: 200, lookup: () => new Promise(() => {}) });
		const results = await Promise.all([run.check(site.url("/")), run.check("http://slow.test/")]);
		expect(results).toMatchObject(Array(2).fill({ status: "blocked", code: "timeout" }));
	});

	it.each([
		[404, "missing"],
		[410, "missing"],
		[401, "blocked"],
		[403, "blocked"],
		[429, "blocked"],
		[503, "blocked"],
	])("takes HTTP %i to mean %s", async (httpStatus, meaning) => {
		const site = await startSite({ "/": status(httpStatus) });
		expect(await startRun(site).check(site.url("/"))).toMatchObject({
			status: meaning,
			httpStatus,
		});
	});

	it("takes a dropped connection or a failing DNS as blocked, not as missing", async () => {
		const site = await startSite({ "/": (response) => response.destroy() });
		for (const url of [site.url("/"), "http://offline.test/"]) {
			const result = await startRun(site).check(url);
			expect(result).toMatchObject({ status: "blocked", code: "network_unavailable" });
		}
	});
});

describe("behind a proxy", () => {
	const PAGE = "http://docs.test/a";

	it("fetches through it, with its password, a name that only it can look up", async () => {
		const proxy = await startSite({
			[PAGE]: (response, { headers }) => serve(headers["proxy-authorization"])(response),
		});
		const run = startRun(undefined, { env: { http_proxy: `http://me:pw@${proxy.host}` } });
		await run.check(PAGE);
		expect((await run.read(PAGE)).text).toBe(`Basic ${btoa("me:pw")}`);
	});

	it("asks it for a tunnel to an https site, and says what it answered", async () => {
		const proxy = await startSite();
		const run = startRun(undefined, { env: { HTTPS_PROXY: proxy.url("") } });
		expect(await run.check("https://docs.test/")).toMatchObject({
			status: "blocked",
			message: expect.stringContaining("Proxy response (403)"),
		});
		expect(proxy.requests).toEqual(["CONNECT docs.test:443"]);
	});

	it("tells it of no private host, by address, by name or after a redirect", async () => {
		const inner = await startSite({ "/": "secret" });
		const proxy = await startSite({ [PAGE]: redirect(inner.url("/")) });
		const lookup = async (name) => (name === "inward.test" ? ["127.0.0.1"] : []);
		const run = startRun(undefined, { lookup, env: { HTTP_PROXY: proxy.url("") } });
		const names = ["inward.test", "localhost", "wiki", "wiki.corp."];
		for (const url of [
			inner.url("/"),
			PAGE,
			...names.map((name) => `http://${name}:${inner.port}/`),
		]) {
			expect(await run.check(url), url).toMatchObject({ code: "blocked_url" });
		}
		expect([proxy.requests, inner.connections]).toEqual([[PAGE], 0]);
	});

	it("reaches an allowed private name through it, and what NO_PROXY names without it", async () => {
		const site = await startSite({ "/": "direct" });
		const proxy = await startSite({ "http://wiki.corp/": "proxied" });
		const run = startRun(site, {
			allowPrivateHosts: [site.host, "wiki.corp"],
			env: { HTTP_PROXY: proxy.url(""), NO_PROXY: "127.0.0.1,.test" },
		});
		for (const url of [site.url("/"), "http://wiki.corp/"]) {
			expect((await run.check(url)).status).toBe("ok");
		}
		expect((await run.check(PAGE)).message).toContain("Could not look up docs.test");
		expect([site.requests, proxy.requests]).toEqual([["/"], ["http://wiki.corp/"]]);
	});
});
