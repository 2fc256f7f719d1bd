/** Worst first. */
export const SEVERITIES: readonly string[] = ["critical", "high", "medium", "low", "info"];

/**
 * How many of a result's kept `findings` are this severe or worse. One whose severity is unknown
 * counts, so that a gate fails closed. Undefined if the result has no such list.
 */
export function countFindings(result: unknown, severity: string): number | undefined {
	const { findings } = Object(result);
	if (!Array.isArray(findings)) return undefined;
	const rank = (name: unknown): number => SEVERITIES.indexOf(String(name).trim().toLowerCase());
	return findings.filter(
		(finding) => finding?.verdict !== "DROP" && rank(finding?.severity) <= rank(severity),
	).length;
}
