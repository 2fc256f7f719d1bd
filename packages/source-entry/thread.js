import { load } from "./load.js";

/** Stands in for the default export of the source file `file`, in a thread of a workflow's code. */
export default async function start({ file, ...argument }) {
	return (await load(file)).default(argument);
}
