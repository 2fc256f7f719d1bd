import { isIP } from "node:net";
import { FetchRefusal } from "../failure.ts";
import { type AddressPolicy, isPublicAddress } from "./address-policy.ts";

/** Gives a name's IP addresses, or rejects as `dns.lookup` does. */
export type HostLookup = (hostname: string) => Promise<string[]>;

/**
 * Gives the addresses that a URL may connect to, or throws a `FetchRefusal`. It gives none when
 * this machine cannot look up public names, so that only a proxy can reach the host.
 */
export type HostResolver = (url: URL) => Promise<string[]>;

/** Names that only a private network has: those of one label, and those under these endings. */
const PRIVATE_NAME =
	/(^[^.]+|\.(localhost|localdomain|local|internal|intranet|private|corp|home|lan|svc|arpa))\.?$/;

export function createHostResolver(policy: AddressPolicy, lookup: HostLookup): HostResolver {
	let knownName: string | undefined;

	/** Some systems say "no such host" of every name while offline, so ask for one that exists. */
	async function dnsWorks(): Promise<boolean> {
		if (knownName === undefined) return false;
		return (await lookup(knownName).catch(() => [])).length > 0;
	}

	async function addressesOf(name: string): Promise<string[]> {
		let isUnknown = false;
		try {
			const addresses = await lookup(name);
			if (addresses.some(isPublicAddress)) knownName = name;
			if (addresses.length > 0) return addresses;
		} catch (error) {
			isUnknown = (error as NodeJS.ErrnoException).code === "ENOTFOUND";
		}
		if (!(await dnsWorks())) return [];
		throw isUnknown
			? new FetchRefusal("host_not_found", `There is no host named ${name}.`)
			: lookupFailure(name);
	}

	return async (url) => {
		const host = url.hostname.replace(/^\[|\]$/g, "");
		const addresses = isIP(host) ? [host] : await addressesOf(host);
		const isAllowed =
			addresses.length > 0
				? addresses.every((address) => policy(url, address))
				: !PRIVATE_NAME.test(host) || policy(url);
		if (isAllowed) return addresses;
		throw new FetchRefusal(
			"blocked_url",
			`${url.host} is a private, loopback or link-local host. The user can allow it with the allowPrivateHosts setting.`,
		);
	};
}

export function lookupFailure(name: string): FetchRefusal {
	return new FetchRefusal(
		"network_unavailable",
		`Could not look up ${name}. The network may be unavailable.`,
	);
}
