import { describe, expect, it } from "vitest";
import { createAddressPolicy, isPublicAddress } from "./address-policy.ts";
import { createHostResolver } from "./resolve-host.ts";

// Everything here is a pure function or has a scripted DNS. Nothing connects.

describe("isPublicAddress", () => {
	it.each([
		...["0.0.0.0", "127.0.0.1", "127.255.0.9", "10.0.0.1", "172.16.0.1", "172.31.255.255"],
		...["192.168.1.1", "169.254.1.1", "100.64.0.1", "198.18.0.1", "224.0.0.1", "255.255.255.255"],
		...["::", "::1", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "2001:db8::1"],
		...["::ffff:127.0.0.1", "::ffff:a00:1", "::7f00:1", "64:ff9b::a00:1", "2002:a00:1::1", "nope"],
	])("refuses %s", (address) => {
		expect(isPublicAddress(address)).toBe(false);
	});

	it.each(["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"])(
		"accepts %s",
		(address) => {
			expect(isPublicAddress(address)).toBe(true);
		},
	);
});

describe("allowPrivateHosts", () => {
	it.each([
		["wiki.corp", "https://wiki.corp:8443/", "10.0.0.1", true],
		[" Wiki.Corp ", "http://wiki.corp./", "10.0.0.1", true],
		["wiki.corp", "http://sub.wiki.corp/", "10.0.0.1", false],
		["wiki.corp:80", "http://wiki.corp/", "10.0.0.1", true],
		["wiki.corp:80", "https://wiki.corp/", "10.0.0.1", false],
		["127.0.0.1", "http://other.test/", "127.0.0.1", false],
		["::1", "http://[::1]:81/", "::1", true],
		["[::1]:81", "http://[::1]:82/", "::1", false],
		["10.1.0.0/16", "http://any.test/", "::ffff:10.1.2.3", true],
		["10.1.0.0/16", "http://any.test/", "10.2.0.1", false],
		["10.1.0.0/16", "http://any.test/", "fd00::1", false],
	])("with %j, %s at %s is allowed: %s", (entry, url, address, allowed) => {
		expect(createAddressPolicy([entry])(new URL(url), address)).toBe(allowed);
	});

	it.each(["", "*", "*.corp", "http://wiki.corp", "wiki.corp/docs", "a.corp,b.corp", "a:b"])(
		"names the place and the rule for the entry %j",
		(entry) => {
			expect(() => createAddressPolicy(["ok.corp", entry])).toThrow(
				/allowPrivateHosts\[1\] must be a host/,
			);
		},
	);
});

describe("resolving a host", () => {
	function resolverFor(names) {
		const resolve = createHostResolver(createAddressPolicy([]), async (name) => {
			if (names[name]) return names[name];
			throw Object.assign(new Error(name), { code: "ENOTFOUND" });
		});
		return (url) => resolve(new URL(url)).catch((error) => error.failure.code);
	}

	it.each(["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "[::ffff:127.0.0.1]", "１２７.0.0.1"])(
		"sees loopback in the spelling %s",
		async (host) => {
			expect(await resolverFor({})(`http://${host}/`)).toBe("blocked_url");
		},
	);

	it("refuses a name when any one of its addresses is private", async () => {
		const resolve = resolverFor({ "a.test": ["8.8.8.8"], "b.test": ["8.8.8.8", "10.0.0.1"] });
		expect(await resolve("http://a.test")).toEqual(["8.8.8.8"]);
		expect(await resolve("http://b.test")).toBe("blocked_url");
	});

	it("believes that a host does not exist only while another name resolves", async () => {
		const names = { "real.test": ["8.8.8.8"] };
		const resolve = resolverFor(names);
		expect(await resolve("http://invented.test")).toEqual([]);
		await resolve("http://real.test");
		expect(await resolve("http://invented.test")).toBe("host_not_found");
		delete names["real.test"];
		expect(await resolve("http://invented.test")).toEqual([]);
	});
});
