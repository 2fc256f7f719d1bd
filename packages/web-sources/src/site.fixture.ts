import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";
import { createWebSources } from "./index.ts";

export function memoryDocuments() {
	const stored = new Map();
	return {
		stored,
		document: (name) => stored.get(name),
		documentNames: (prefix) => [...stored.keys()].filter((name) => name.startsWith(prefix)),
		async saveDocument(name, text) {
			await new Promise(setImmediate);
			if (stored.has(name)) throw new Error(`${name} was written twice`);
			stored.set(name, text);
		},
	};
}

export const serve =
	(body, type = "text/html", headers = {}) =>
	(response) =>
		response.writeHead(200, { "content-type": type, ...headers }).end(body);

export const status = (code) => (response) => response.writeHead(code).end();

export const redirect = (location) => (response) => response.writeHead(302, { location }).end();

/** Serves routes on loopback. A string is an HTML page, and any other path is a 404. */
export async function startSite(routes = {}) {
	const site = { routes, requests: [], connections: 0 };
	const server = createServer((request, response) => {
		site.requests.push(request.url);
		const route = routes[request.url] ?? status(404);
		(typeof route === "string" ? serve(route) : route)(response, request);
	});
	// As a proxy, it refuses every tunnel.
	server.on("connect", ({ url }, socket) => {
		site.requests.push(`CONNECT ${url}`);
		socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
	});
	server.on("connection", () => site.connections++);
	await once(server.listen(0, "127.0.0.1"), "listening");
	const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
	onTestFinished(stop);
	const { port } = server.address();
	const host = `127.0.0.1:${port}`;
	return Object.assign(site, { port, host, stop, url: (path) => `http://${host}${path}` });
}

async function offlineLookup() {
	throw Object.assign(new Error("no DNS in tests"), { code: "EAI_AGAIN" });
}

/** A run that may reach `site`, and never asks the system's DNS. */
export function startRun(site, options = {}) {
	const system = vi.spyOn(dns, "lookup").mockImplementation((host, ...rest) => {
		if (host !== "127.0.0.1") throw new Error(`A socket asked the system's DNS for ${host}`);
		rest.at(-1)(null, ...(rest[0].all ? [[{ address: host, family: 4 }]] : [host, 4]));
	});
	onTestFinished(() => system.mockRestore());
	const documents = options.documents ?? memoryDocuments();
	const web = createWebSources({
		allowPrivateHosts: site ? [site.host] : [],
		lookup: offlineLookup,
		env: {},
		...options,
		documents,
	});
	onTestFinished(() => web.close());
	return { ...web, ...web.sources, documents, task: () => taskOf(web) };
}

function taskOf(web) {
	const [search, fetch, read] = web.tools().map((tool) => async (input, signal) => {
		const { text, isError } = await tool.execute(input, { callId: "", signal });
		return { ...JSON.parse(text), isError };
	});
	return { search, fetch, read };
}
