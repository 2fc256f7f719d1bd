// The extension that a Pi child loads first. It stays TypeScript in the built package too, since
// only then does Pi hand it the running Pi's module in every kind of installation.
export default async function bridge(): Promise<never> {
	const { serveOwner } = await import("./serve.ts");
	return serveOwner(await import("@earendil-works/pi-coding-agent"));
}
