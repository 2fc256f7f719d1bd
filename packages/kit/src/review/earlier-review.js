import { createHash } from "node:crypto";

// What a rerun keeps of the review before it, so that a second push pays only for what it touched.

/**
 * @import { Raised } from "./locate-findings.js"
 * @import { Context } from "../base/stage-sources.js"
 *
 * @typedef {object} Coverage What a review looked at.
 * @property {string} key Equal only for the same diff between the same commits.
 * @property {string} setting The base and the paths. Reviews that differ in it share nothing.
 * @property {Record<string, string>} files A hash of each file's patch, by its heading. In a
 * review that was cut short, it is empty for a file that was not seen.
 *
 * @typedef {{findings: Raised[], unchecked: string[]}} Outcome What its reviewers said, before any verdict.
 * @typedef {Coverage & Outcome} Review
 * @typedef {{latest?: Review, before?: Review}} Memory
 */

/** @param {unknown} value */
const hashOf = (value) =>
	createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 22);

/**
 * @param {string} patch
 * @returns {Map<string, string>} Each file's part, by its heading.
 */
export function splitPatch(patch) {
	const parts = patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean);
	const byHeading = Map.groupBy(parts, (part) => part.slice(0, part.indexOf("\n")));
	return new Map(Array.from(byHeading, ([heading, own]) => [heading, own.join("")]));
}

/**
 * @param {import("./range.js").Range} range
 * @param {string[]} paths
 * @param {Map<string, string>} parts
 * @returns {Coverage}
 */
export function coverageOf({ base, head, tip, scope }, paths, parts) {
	const files = Object.fromEntries(Array.from(parts, ([heading, part]) => [heading, hashOf(part)]));
	const setting = hashOf([base, paths]);
	return { key: hashOf([setting, head, tip, scope, files]), setting, files };
}

/**
 * A review that is run again builds on what it built on then, so that its own tasks are reused.
 * @param {Pick<Context, "recall">} context
 * @param {Coverage} now
 */
async function reviewBefore(context, now) {
	const { latest, before } = /** @type {Memory} */ ((await context.recall()) ?? {});
	return latest?.key === now.key ? before : latest;
}

/** @type {(heading: string, file: string) => boolean} */
export const isAbout = (heading, file) => heading.endsWith(` b/${file}`);

/**
 * What this review can take from the one before. It takes no file as seen once the base has moved or
 * a file has left the diff: the rest may have needed that change, and no diff would show its loss.
 * @param {Pick<Context, "recall">} context
 * @param {Coverage} now
 * @returns {Promise<Outcome & {seen: string[]} | undefined>}
 */
export async function earlierReview(context, now) {
	const review = await reviewBefore(context, now);
	if (!review) return undefined;
	const { files, findings, unchecked } = review;
	const headings = Object.keys(now.files);
	if (review.setting === now.setting && Object.keys(files).every((one) => one in now.files)) {
		return { findings, unchecked, seen: headings.filter((one) => files[one] === now.files[one]) };
	}
	const inDiff = findings.filter(({ file }) => headings.some((one) => isAbout(one, file)));
	return { findings: inDiff, unchecked: [], seen: [] };
}

/**
 * @param {Pick<Context, "recall" | "remember">} context
 * @param {Review} review
 * @param {(heading: string) => boolean} wasSeen
 */
export async function rememberReview(context, review, wasSeen) {
	const files = Object.entries(review.files).map(([heading, hash]) => [
		heading,
		wasSeen(heading) ? hash : "",
	]);
	const latest = { ...review, files: Object.fromEntries(files) };
	await context.remember({ latest, before: await reviewBefore(context, review) });
}
