// A retrieval stage as it was written for the release.
import type { Stage } from "../../../src/retrieval/stage.ts";

type State = Parameters<Stage["run"]>[0];
type Context = Parameters<Stage["run"]>[1];
type Span = readonly [number, number];
type Names = readonly string[];
type Numbers = readonly number[];

function readSource({ path, hash, doc, namespace, ...source }: State["ranking"][number]["source"]): unknown[] {
  return [
    [path, hash, doc, namespace, ...source.lines] satisfies Names,
    source.lineTokens satisfies Numbers,
    source.imports satisfies readonly { specifier: string; names: Names; startLine: number; endLine: number }[],
    source.definitions.map((one) => [
      [one.name, one.qualifiedName, one.kind, one.signature, one.doc] satisfies Names,
      [one.startLine, one.declarationLine, one.signatureEndLine, one.endLine, one.parent] satisfies Numbers,
      one.exported satisfies boolean,
    ]),
  ];
}

function readState({ ranking, namedTests, choices }: State): unknown[] {
  return [
    ranking satisfies readonly { path: string; score: number; reasons: Names }[],
    ranking.map(({ source, pieces, assured }) => [
      readSource(source),
      pieces satisfies readonly { span: Span; definition: number; tokens: number; probability: number }[],
      assured satisfies string | undefined,
    ]),
    namedTests satisfies readonly { path: string; name: string; span: Span; text: string }[],
    choices satisfies readonly { source: object; spans: readonly Span[]; tier: string; reason: string }[] | undefined,
  ];
}

function readRun({ repo, taskId, limits, emit, signal }: Context["run"]): unknown[] {
  const { max_gaps_per_run, max_tokens_per_prompt, reserved_output_tokens, default_ttl_days } = limits;
  emit({ type: "warning", message: "A stage may warn." });
  return [
    [repo, taskId] satisfies Names,
    [max_gaps_per_run, max_tokens_per_prompt, reserved_output_tokens, default_ttl_days] satisfies Numbers,
    signal satisfies AbortSignal,
  ];
}

async function readRequest({ task, budget, model, ...request }: Context["request"]): Promise<unknown[]> {
  return [
    task satisfies string,
    [budget.contextWindow, budget.reservedTokens, budget.maxTokens, budget.promptTokens] satisfies Numbers,
    request.sourceTokens satisfies number | undefined,
    [request.stages, request.files, request.symbols, request.exclude] satisfies (Names | undefined)[],
    request.evidence satisfies string | undefined,
    model && await ask(model),
  ];
}

async function ask(model: NonNullable<Context["request"]["model"]>): Promise<unknown[]> {
  const messages = [{ role: "user", content: "Which?" }] as const;
  const { text, finish, usage, tokens } = await model.generate({ purpose: "judge", messages, maxTokens: 8 });
  return [
    [model.provider, model.name, text] satisfies Names,
    [model.concurrency, await model.countPrompt(messages, "It is"), usage.prompt, usage.completion] satisfies Numbers,
    model.capabilities satisfies { prefill: boolean; constrain: boolean },
    finish satisfies "complete" | "cut_off",
    tokens satisfies readonly { at: number; text: string; logprob: number }[] | undefined,
    model.close satisfies () => Promise<void>,
  ];
}

function readRepository({ files, paths, kinds, finder, graph, history, ...rest }: Context["repository"]): unknown[] {
  return [
    files satisfies readonly { path: string; key: string; tokens: number; definitions: number }[],
    [...paths, ...kinds, ...graph.dependenciesOf("a"), ...graph.dependentsOf("a")] satisfies Names,
    [graph.linksOf("a"), ...graph.links.values()] satisfies {
      targets: Names;
      resolved: number;
      external: number;
      unresolved: Names;
    }[],
    finder.find("a") satisfies { files: Numbers; depth: number },
    history.commits satisfies readonly { hash: string; subject: string; paths: Names }[],
    [...history.changesOf("a"), ...rest.sourcesChangedBy(0)] satisfies Numbers,
    [history.cochanges("a"), rest.positions] satisfies ReadonlyMap<string, number>[],
    rest.sourcesNamed satisfies ReadonlyMap<string, Numbers>,
    rest.isSource(0) satisfies boolean,
  ];
}

async function readKnowledge(knowledge: Context["repository"]["knowledge"]): Promise<unknown[]> {
  const { text, names } = await knowledge.matchFiles([1]);
  const matches = [text, names, await knowledge.matchMetadata([1]), await knowledge.matchCommits([1])];
  return [
    await knowledge.isEnriched() satisfies boolean,
    await knowledge.files() satisfies Context["repository"]["files"],
    await knowledge.skipped() satisfies Map<string, string>,
    await knowledge.graph() satisfies Context["repository"]["graph"],
    await knowledge.history() satisfies Context["repository"]["history"],
    await knowledge.additions(["hash"], ["a"]) satisfies readonly object[],
    matches.flatMap((match) => match.documentsWith(1)) satisfies Numbers,
    await knowledge.outlines(["a"]) satisfies Map<string, { doc: string; definitions: readonly object[] }>,
    await knowledge.references("name", ["a"]) satisfies Map<string, Numbers>,
    await knowledge.metadata(["a"], 30) satisfies Map<
      string,
      { purpose: string; origin: string; stale: string | null }
    >,
    (await knowledge.sources(["a"])).map(readSource),
  ];
}

export const stage: Stage = {
  name: "released",
  needsModel: true,
  async run(state, { run, request, repository, pins, weights, tokens }) {
    const seen = [
      readState(state),
      readRun(run),
      await readRequest(request),
      readRepository(repository),
      await readKnowledge(repository.knowledge),
      pins.map(({ path, span, reason }) => [[path, reason] satisfies Names, span satisfies Span | undefined]),
      [weights.file, weights.reading, weights.piece, weights.joint] satisfies Readonly<Record<string, number>>[],
      tokens satisfies number,
    ];
    const { source } = state.ranking[0];
    const pieces = [{ span: [1, 2], definition: -1, tokens: 3, probability: 1 }] as const;
    const file = { path: "a", score: seen.length, reasons: ["why"], source, pieces };
    if (pins.length === 0) return { ranking: [file], namedTests: [] };
    return {
      ranking: [{ ...file, assured: "pinned" }],
      namedTests: [{ path: "a", name: "test_a", span: [1, 2], text: "" }],
      choices: (["primary", "supporting", "type_context"] as const).map((tier) => (
        { source, spans: [[1, 2]], tier, reason: "why" }
      )),
    };
  },
};
