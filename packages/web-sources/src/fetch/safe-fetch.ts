import { isIP, type LookupFunction } from "node:net";
import { EnvHttpProxyAgent, fetch, type RequestInit, type Response } from "undici";
import { FetchRefusal, failure, httpFailure, type SourceFailure } from "../failure.ts";
import { LIMITS } from "../limits.ts";
import type { PageText } from "./page.ts";
import { textReaderFor } from "./page-text.ts";
import { type HostResolver, lookupFailure } from "./resolve-host.ts";

type FetchOutcome = { page: PageText } | { redirect: string } | { failure: SourceFailure };

/** How hosts are reached. `env` may name proxies, as `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
export interface Network {
	resolveHost: HostResolver;
	env: NodeJS.ProcessEnv;
}

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

const HEADERS = {
	"user-agent": "Mozilla/5.0 (compatible; piw)",
	accept: "text/html, application/xhtml+xml, text/*;q=0.9, application/pdf;q=0.8, */*;q=0.5",
};

/** Makes one request, and follows no redirect. It rejects only once `signal` is aborted. */
export async function safeFetch(
	url: URL,
	{ resolveHost, env }: Network,
	signal: AbortSignal,
): Promise<FetchOutcome> {
	let dispatcher: EnvHttpProxyAgent | undefined;
	const proxies = proxiesIn(env);
	try {
		const addresses = await resolveHost(url);
		const request = { signal, headers: HEADERS, redirect: "manual" } as const;
		if (process.versions.bun) {
			if (addresses.length === 0) throw lookupFailure(url.hostname);
			return await readResponse(await fetchByAddress(url, addresses, request), signal);
		}
		// A dispatcher of its own, so that no pooled connection stands in for this address.
		const connect = { lookup: pinnedTo(addresses), autoSelectFamily: true };
		dispatcher = new EnvHttpProxyAgent({ ...proxies, connect });
		return await readResponse(await fetch(url, { ...request, dispatcher }), signal);
	} catch (error) {
		signal.throwIfAborted();
		const cause = (error as Error).cause ?? error;
		const refusal = [error, cause].find((one) => one instanceof FetchRefusal);
		const hasProxy = Boolean(proxies.httpProxy || proxies.httpsProxy);
		return { failure: refusal?.failure ?? networkFailure(url, cause as Error, hasProxy) };
	} finally {
		await dispatcher?.destroy();
	}
}

/** An empty string keeps undici from looking in `process.env`. */
function proxiesIn(env: NodeJS.ProcessEnv): Record<"httpProxy" | "httpsProxy" | "noProxy", string> {
	const read = (name: string): string => (env[name] ?? env[name.toUpperCase()] ?? "").trim();
	return {
		httpProxy: read("http_proxy"),
		httpsProxy: read("https_proxy"),
		noProxy: read("no_proxy"),
	};
}

/** The socket gets the addresses that were checked, whatever DNS would answer by now. */
function pinnedTo(addresses: string[]): LookupFunction {
	const answer = addresses.map((address) => ({ address, family: isIP(address) }));
	return (hostname, _options, callback) =>
		process.nextTick(callback, answer.length > 0 ? null : lookupFailure(hostname), answer);
}

/** Bun's `undici` ignores dispatchers. There the URL names the address, and `Host` and TLS the site. */
async function fetchByAddress(
	url: URL,
	[address = "", ...others]: string[],
	request: RequestInit,
): Promise<Response> {
	const host = isIP(address) === 6 ? `[${address}]` : address;
	const direct = `${url.protocol}//${host}${url.port && `:${url.port}`}${url.pathname}${url.search}`;
	const named = {
		...request,
		headers: { ...HEADERS, host: url.host },
		tls: { serverName: url.hostname.replace(/^\[|\]$/g, "") },
		keepalive: false,
	};
	try {
		return await fetch(direct, named);
	} catch (error) {
		if (others.length === 0) throw error;
		return fetchByAddress(url, others, request);
	}
}

async function readResponse(response: Response, signal: AbortSignal): Promise<FetchOutcome> {
	const location = response.headers.get("location");
	if (location && REDIRECT_STATUSES.includes(response.status)) {
		// Header values arrive byte by byte, and servers do send UTF-8 in this one.
		return { redirect: location.replace(/[\x80-\xff]/g, percentEncoded) };
	}
	if (!response.ok) return { failure: httpFailure(response.status) };
	const readText = textReaderFor(response.headers.get("content-type"));
	const page = await readText(await readBody(response), signal);
	return "redirect" in page ? page : { page };
}

function percentEncoded(byte: string): string {
	return `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** Counts bytes after decompression, which is what they cost in memory. */
async function readBody(response: Response): Promise<Buffer> {
	const chunks: Uint8Array[] = [];
	let size = 0;
	for await (const chunk of response.body ?? []) {
		size += chunk.length;
		if (size > LIMITS.responseBytes) {
			throw new FetchRefusal(
				"too_large",
				`The response is larger than ${LIMITS.responseBytes / 2 ** 20} MiB.`,
			);
		}
		chunks.push(chunk);
	}
	return Buffer.concat(chunks);
}

function networkFailure(url: URL, error: NodeJS.ErrnoException, hasProxy: boolean): SourceFailure {
	// What a proxy answered is only in the message, beneath fetch's own error.
	const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
	const why = /^Proxy /.test(message) ? message : (code ?? message);
	return failure(
		"network_unavailable",
		`Could not fetch from ${url.host} (${why}). The site${hasProxy ? ", the proxy" : ""} or the network may be unavailable.`,
	);
}
