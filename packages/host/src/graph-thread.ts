import type { Link } from "@piw/code/internal";
import { GraphGuest } from "./kinds/graph-guest.ts";
import { type Request, serveRequests } from "./kinds/graph-wire.ts";

/** The first module of a graph's thread. */
export default function start({ link }: { link: Link }): number {
	const guest = new GraphGuest(link);
	return serveRequests(link, (request: Request) => guest.handle(request));
}
