// deno run -A scripts/hints/recent-work.ts CLONE...
// How much likelier a commit is to change what its author has just changed than other code like it. Nothing records
// uncommitted work, so the author's commits of the hour before stand in for it.
import { addTo } from "../../src/core/maps.ts";
import { git, tryGit } from "../../src/git/run.ts";
import { type DatedCommit, latestOwn, SEARCHED_COMMITS } from "../../src/git/recent-work.ts";
import { MAX_FILES_PER_COMMIT } from "../../src/knowledge/indexing/limits.ts";
import { kindOf } from "../../src/retrieval/evidence/file-kinds.ts";
import { NEAR_LINES } from "../../src/retrieval/hints/recent-work.ts";
import { runScript } from "../script.ts";

interface Commit extends DatedCommit {
  readonly sources: readonly string[];
}

/** Changed and unchanged among the hinted, then among the rest. */
type Counts = [number, number, number, number];

const COMMITS = { read: 1_500, beforeFirst: 500 } as const;
const HOUR_SECONDS = 3_600;
const SIZES: readonly number[] = [1, 2, 4, 8, 16, 32, Infinity];
/** Of each repository. */
const LINE_PAIRS = 25;
/** About the length of a piece. */
const STRETCH_LINES = 20;

/** A Mantel-Haenszel odds ratio: it compares only within each stratum. */
class OddsRatio {
  readonly #strata = new Map<string, Counts>();
  /** How many files were hinted at, for each commit. */
  readonly sizes: number[] = [];

  add(stratum: string, isHinted: boolean, isChanged: boolean): void {
    if (!this.#strata.has(stratum)) this.#strata.set(stratum, [0, 0, 0, 0]);
    this.#strata.get(stratum)![(isHinted ? 0 : 2) + (isChanged ? 0 : 1)]++;
  }

  get value(): number {
    let [above, below] = [0, 0];
    for (const [a, b, c, d] of this.#strata.values()) {
      above += a * d / (a + b + c + d);
      below += b * c / (a + b + c + d);
    }
    return above / below;
  }
}

const ratios = new Map<string, OddsRatio>();

await runScript(async () => {
  for (const clone of Deno.args) await countHistory(clone);
  console.log("| Hint | Commits | Odds ratio | Excess odds of all its files |\n|---|--:|--:|--:|");
  for (const name of [...ratios.keys()].sort(new Intl.Collator("en", { numeric: true }).compare)) {
    const { sizes, value } = ratioOf(name);
    const excess = (value - 1) * sizes.reduce((a, b) => a + b, 0) / sizes.length;
    console.log(`| ${name} | ${sizes.length} | ${value.toFixed(1)} | ${excess.toFixed(0)} |`);
  }
});

function ratioOf(name: string): OddsRatio {
  return ratios.get(name) ?? ratios.set(name, new OddsRatio()).get(name)!;
}

async function countHistory(clone: string): Promise<void> {
  const commits = await readCommits(clone);
  /** For each file, the positions of the commits that have changed it so far. */
  const changes = new Map<string, number[]>();
  let linePairs = 0;
  for (const [at, commit] of commits.entries()) {
    const before = at >= COMMITS.beforeFirst ? commits.slice(at - SEARCHED_COMMITS, at).reverse() : [];
    const own = commit.sources.length > 0 ? latestOwn(before, ({ email }) => email === commit.email) : [];
    const justNow = own.filter(({ time }) => time < commit.time && commit.time - time <= HOUR_SECONDS);
    const [kind, hinting] = justNow.length > 0 ? ["uncommitted", justNow] : ["own commits", own];
    const hinted = new Set(hinting.flatMap(({ sources }) => sources));
    if (hinted.size > 0) {
      const ratio = ratioOf(`${kind}, files up to ${SIZES.find((size) => hinted.size <= size)}`);
      ratio.sizes.push(hinted.size);
      // Uncommitted work is in no history, so the commits that stand in for it are no churn.
      const unknown = new Set(justNow.map((other) => commits.indexOf(other)));
      for (const [path, all] of changes) {
        const times = all.filter((time) => !unknown.has(time));
        const [churn, age] = [times.length + 1, at - (times.at(-1) ?? 0)].map((n) => Math.floor(Math.log2(n)));
        ratio.add(`${clone} ${churn} ${age}`, hinted.has(path), commit.sources.includes(path));
      }
      const shared = justNow[0] === before[0] && commit.sources.find((path) => before[0].sources.includes(path));
      if (shared && linePairs++ < LINE_PAIRS) await countLines(clone, before[0], commit, shared, ratioOf("lines"));
    }
    for (const path of commit.sources) addTo(changes, path, at);
  }
}

/** The oldest first. */
async function readCommits(clone: string): Promise<Commit[]> {
  const format = ["--no-merges", "--no-renames", "--name-only", "--format=%x01%H %at %ae"];
  const log = await git(clone, ["log", `--max-count=${COMMITS.read}`, ...format]);
  return log.split("\x01").slice(1).reverse().map((entry) => {
    const [head, ...paths] = entry.split("\n").filter(Boolean);
    const [hash, time, email] = head.split(" ");
    const sources = paths.length > MAX_FILES_PER_COMMIT ? [] : paths.filter((path) => kindOf(path) === "source");
    return { hash, time: Number(time), email, name: "", sources };
  });
}

/** Whether the second commit changes the file near the lines that the first wrote, by stretches of lines. */
async function countLines(clone: string, first: Commit, second: Commit, path: string, ratio: OddsRatio): Promise<void> {
  const read = async (...args: string[]): Promise<string> =>
    new TextDecoder().decode((await tryGit(clone, args)).stdout);
  const spansOf = async ({ hash }: Commit, side: string): Promise<number[][]> =>
    Array.from(
      (await read("diff-tree", "-U0", hash, "--", path)).matchAll(new RegExp(`^@@.*? [${side}](\\d+),?(\\d*)`, "gm")),
      ([, start, length]) => [Number(start), Number(start) + Math.max(1, Number(length || 1)) - 1],
    );
  const [written, changed] = [await spansOf(first, "+"), await spansOf(second, "-")];
  const length = (await read("cat-file", "blob", `${first.hash}:${path}`)).split("\n").length;
  ratio.sizes.push(1);
  for (let from = 1; from <= length; from += STRETCH_LINES) {
    const holds = (spans: number[][], margin: number): boolean =>
      spans.some(([start, end]) => start - margin < from + STRETCH_LINES && end + margin >= from);
    ratio.add(second.hash, holds(written, NEAR_LINES), holds(changed, 0));
  }
}
