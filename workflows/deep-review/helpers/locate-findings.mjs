import { isAbout, locateFindings } from "@piw/workflows/kit";

/**
 * In a review that is cut short, a file has been seen once every lens on it has been. A lens that
 * names no newly changed file may be about any.
 * @param {import("@piw/workflows/kit").Call<{reviewers: string[]}>} call
 */
export default function locate(call) {
	const {
		reviewLenses = [],
		coverage,
		earlier,
	} = /** @type {{reviewLenses?: {files: string[]}[], coverage?: {files: object}, earlier?: {seen: string[]}}} */ (
		call.sources["brief-reviewers"] ?? {}
	);
	const headings = Object.keys(coverage?.files ?? {}).filter((one) => !earlier?.seen.includes(one));
	return locateFindings(call, (finished) => {
		const lenses = reviewLenses.map(({ files }, index) => ({
			named: headings.filter((heading) => files.some((file) => isAbout(heading, file))),
			isDone: finished.some((key) => key.split(".")[1]?.split("-")[0] === `${index + 1}`),
		}));
		return (heading) =>
			lenses.some(({ named }) => named.includes(heading)) &&
			lenses.every(({ named, isDone }) => isDone || (named.length > 0 && !named.includes(heading)));
	});
}
