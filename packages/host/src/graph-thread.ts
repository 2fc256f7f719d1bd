import type { Link } from "@piw/code/internal";
import { GraphGuest } from "./kinds/graph-guest.ts";

/** The first module of a graph's thread. It gives the key of the callback that takes each request. */
export default function start({ link }: { link: Link }): number {
	const guest = new GraphGuest(link);
	return link.keep(({ text }: { text: string }) => guest.serve(text));
}
