// deno run -A scripts/solve/make-tasks.ts --clones DIR --seed N [--apart-from TASKS.jsonl] > TASKS.jsonl
// Chooses the bugs, and prints what their tests say to standard error. The reports are left to be written.
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../../src/core/errors.ts";
import { isTestPath } from "../../src/core/path-kinds.ts";
import { git } from "../../src/git/run.ts";
import { runScript } from "../script.ts";
import { type Site, sitesIn } from "./mutations.ts";
import { seededRandom, shuffled } from "./random.ts";
import { checkOut, mutate, type Project, readJsonLines, runTests, type Task } from "./tasks.ts";

const PYTEST = "python3 -m pytest -q";
const PROJECTS: readonly (Project & { readonly sources: string; readonly bugs: number })[] = [
  {
    repo: "dustin/go-humanize",
    commit: "4d1d9082551ec085912e7d2253a33ae547fca000",
    test_command: "go test ./...",
    sources: "*.go",
    bugs: 8,
  },
  {
    repo: "pytoolz/toolz",
    commit: "568c2b8393973cd172a466546c9d95779c452438",
    // That file needs the package to be installed.
    test_command: `${PYTEST} --ignore toolz/tests/test_package.py`,
    sources: "toolz/*.py",
    bugs: 6,
  },
  {
    repo: "tkem/cachetools",
    commit: "28d4506f2a49d781ffbcecb095fa7aba5bb80aff",
    test_command: `PYTHONPATH=src ${PYTEST}`,
    sources: "src/*.py",
    bugs: 6,
  },
];
const QUIXBUGS = {
  repo: "jkoppel/QuixBugs",
  commit: "4257f44b0ff1181dedaedee6a447e133219fcebf",
  without: ["correct_python_programs", "correct_java_programs"],
};
const QUIXBUGS_TASKS = 10;
const DOES_NOT_BUILD = /\[(build|setup) failed\]|errors? during collection/;

await runScript(async () => {
  const options = { clones: { type: "string" }, seed: { type: "string" }, "apart-from": { type: "string" } } as const;
  const { clones, seed, "apart-from": other } = parseArgs({ args: Deno.args, options }).values;
  if (!clones || !seed) throw new UsageError("Give --clones DIR and --seed N.");
  const taken = other ? await readJsonLines<Task>(other) : [];
  const random = seededRandom(Number(seed));
  const work = await Deno.makeTempDir({ prefix: "cra-tasks-" });
  try {
    const sets = [await chooseQuixBugs(clones, taken, random)];
    for (const project of PROJECTS) {
      await checkOut(project, clones, join(work, "checkout"));
      sets.push(await seedBugs(project, join(work, "checkout"), taken, random));
    }
    // Interleaved, so that any start of the list is a fair sample of it.
    const places = sets.flatMap((set) => set.map((task, at) => ({ task, place: (at + 0.5) / set.length })));
    for (const { task } of places.sort((a, b) => a.place - b.place)) console.log(JSON.stringify(task));
  } finally {
    await Deno.remove(work, { recursive: true });
  }
});

async function chooseQuixBugs(clones: string, taken: readonly Task[], random: () => number): Promise<Task[]> {
  const clone = join(clones, QUIXBUGS.repo.replace("/", "__"));
  const files = await git(clone, ["ls-tree", "--name-only", QUIXBUGS.commit, "python_testcases/"]);
  const tasks = [...files.matchAll(/^.*\/test_(\w+)\.py$/gm)].map(([tests, name]) => ({
    id: `quixbugs-${name}`,
    ...QUIXBUGS,
    test_command: `${PYTEST} ${tests}`,
    file: `python_programs/${name}.py`,
    definition: name,
    report: "",
  }));
  return shuffled(tasks.filter(({ id }) => !taken.some((task) => task.id === id)), random).slice(0, QUIXBUGS_TASKS);
}

/** Draws a kind of bug, then a place for it, until enough fail the tests. No function gets two. */
async function seedBugs(
  { sources, bugs, ...project }: typeof PROJECTS[number],
  root: string,
  taken: readonly Task[],
  random: () => number,
): Promise<Task[]> {
  const clean = await runTests(project, root);
  if (clean.code !== 0) throw new UsageError(`The tests of ${project.repo} fail without a bug:\n${clean.output}`);
  const paths = (await git(root, ["ls-files", sources])).trim().split("\n").filter((path) => !isTestPath(path));
  let sites = shuffled((await Promise.all(paths.map((path) => sitesIn(root, path)))).flat(), random);
  const holds = ({ bug }: Site, task: Task): boolean => task.bug?.path === bug.path && task.bug.line === bug.line;
  const used = new Set(sites.filter((site) => taken.some((task) => holds(site, task))).map(({ owner }) => owner));
  const tasks: Task[] = [];
  while (tasks.length < bugs && (sites = sites.filter(({ owner }) => !used.has(owner))).length > 0) {
    const [kind] = shuffled([...new Set(sites.map(({ kind }) => kind))], random);
    const [{ bug, owner }] = sites.splice(sites.findIndex((site) => site.kind === kind), 1);
    await mutate(root, bug);
    const { code, timedOut, output } = await runTests(project, root);
    const diff = await git(root, ["diff", "--unified=2"]);
    await git(root, ["checkout", "--quiet", "--", bug.path]);
    if (code === 0 || timedOut || DOES_NOT_BUILD.test(output)) continue;
    const id = `${basename(project.repo)}-${basename(bug.path).replace(/\..*/, "")}-${bug.line}`;
    used.add(owner);
    tasks.push({ id, ...project, bug, report: "" });
    console.error(`=== ${id}: ${kind} in ${owner}\n${diff}${output.split("\n").slice(-8).join("\n")}`);
  }
  return tasks;
}
