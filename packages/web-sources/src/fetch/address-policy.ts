import ipaddr from "ipaddr.js";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Whether a request for `url` may connect to `address`. With none, whether its name is listed. */
export type AddressPolicy = (url: URL, address?: string) => boolean;

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

export function isPublicAddress(text: string): boolean {
	if (!ipaddr.isValid(text)) return false;
	const address = destinationOf(text);
	if (address instanceof ipaddr.IPv6 && !address.match(GLOBAL_UNICAST)) return false;
	return address.range() === "unicast";
}

/** Allows public addresses, and the hosts (`name`, `name:port`) and CIDR ranges that are listed. */
export function createAddressPolicy(allowPrivateHosts: readonly string[]): AddressPolicy {
	const exceptions = allowPrivateHosts.map(parseException);
	return (url, address) =>
		isPublicAddress(address ?? "") || exceptions.some((allows) => allows(url, address));
}

/** Unwraps the IPv6 forms that only stand for an IPv4 address. */
function destinationOf(text: string): Address {
	const address = ipaddr.process(text);
	return address instanceof ipaddr.IPv6 && address.match(NAT64)
		? ipaddr.fromByteArray(address.toByteArray().slice(12))
		: address;
}

function parseException(written: string, index: number): AddressPolicy {
	const entry = written.trim();
	if (ipaddr.isValidCIDR(entry)) {
		const range = ipaddr.parseCIDR(entry);
		return (_url, text) => {
			if (text === undefined) return false;
			const address = destinationOf(text);
			return address.kind() === range[0].kind() && address.match(range);
		};
	}
	const authority = ipaddr.IPv6.isValid(entry) ? `[${entry}]` : entry;
	const allowed = /[/\\@?#*,]/.test(authority) ? null : URL.parse(`http://${authority}`);
	if (!allowed) {
		throw new TypeError(
			`allowPrivateHosts[${index}] must be a host ("wiki.corp"), a host and port ("localhost:8080") or a range ("10.1.0.0/16"), with no scheme, path or wildcard`,
		);
	}
	// A URL forgets its scheme's default port.
	const port = /:(\d+)$/.exec(authority)?.[1];
	return (url) => hostOf(url) === hostOf(allowed) && (!port || Number(port) === portOf(url));
}

function hostOf(url: URL): string {
	return url.hostname.replace(/\.$/, "");
}

function portOf(url: URL): number {
	return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}
