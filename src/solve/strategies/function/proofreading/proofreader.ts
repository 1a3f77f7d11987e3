// How a tiny model looks for a bug: it proofreads the likeliest definitions, and each attempt then takes the most
// promising step not yet taken, which is to mend a doubted line or to write a definition anew.
import { fenced } from "../../../../core/prompt-text.ts";
import { countTokens } from "../../../../core/tokens.ts";
import { editsFromDefinitions } from "../../../../edits/from-definitions.ts";
import { areInert } from "../../../../edits/guard/inert.ts";
import { formatPatch } from "../../../../workspace/patch.ts";
import { type Attempt, type Proposal, withoutAnswer } from "../../strategy.ts";
import type { Candidate } from "../candidates.ts";
import { isOf, proposalOf, settledRewrites } from "../earlier-rewrites.ts";
import { abridge } from "../opening.ts";
import { rewrite } from "../rewrite.ts";
import type { Doubt } from "./doubts.ts";
import { mendLine, proofread } from "./proofread.ts";

interface Notes {
  /** Those not yet tried. Undefined until the definition has been proofread. */
  doubts?: Doubt[];
  mends: number;
  rewrites: number;
  /** The definition as each step left it. */
  readonly replies: string[];
}

interface Step {
  readonly candidate: Candidate;
  readonly promise: number;
  readonly doubt?: Doubt;
}

/** A doubt of this surprise is as promising as writing its definition anew. */
const EVEN_SURPRISE = 4;
const SURPRISE_SLOPE = 0.6;
const ON_A_TRACED_LINE = 4;
const AFTER_A_MEND = 0.5;
const AFTER_A_REWRITE = 0.35;
/** Writing is slow, so within one attempt a rewrite that gave no edit makes way for the doubts. */
const AFTER_A_VAIN_REWRITE = 0.4;
/** A definition is proofread while a strong doubt in it could beat the best step known. */
const STRONG_DOUBT = 10;
/** How much is proofread before the first attempt, and before each later one. */
const READING = { firstTokens: 600, laterTokens: 250, tokensPerCall: 50 } as const;
/** An edit that changes nothing, repeats or does not parse is not worth an attempt, so another step is taken. */
const STEPS_PER_ATTEMPT = 3;

export class Proofreader {
  readonly #notes = new Map<string, Notes>();

  /** Undefined where the model cannot proofread. */
  async propose(attempt: Attempt, ranked: readonly Candidate[]): Promise<Proposal | undefined> {
    // One plain rewrite is the cheapest step, and for a model that does not just copy, the likeliest to work.
    const startsPlainly = !attempt.model.copiesCode && this.#notes.size === 0;
    const plain = startsPlainly && await this.#take(attempt, ranked, { candidate: ranked[0], promise: 1 });
    if (plain && await isNewEdit(attempt, plain)) return plain;
    if (!await this.#readAhead(attempt, ranked)) return plain || undefined;
    for (let [steps, rewrites] = plain ? [2, 1] : [1, 0];; steps++) {
      const step = this.#bestStep(ranked, AFTER_A_VAIN_REWRITE ** rewrites);
      const proposal = await this.#take(attempt, ranked, step);
      if (!step.doubt) rewrites++;
      if (steps === STEPS_PER_ATTEMPT || await isNewEdit(attempt, proposal)) return proposal;
    }
  }

  /** Reads first where the chance is best for the cost. */
  async #readAhead(attempt: Attempt, ranked: readonly Candidate[]): Promise<boolean> {
    const unread = ranked.filter((candidate) => !this.#notesOn(candidate).doubts).map((candidate) => {
      const { head, body } = abridge(candidate);
      return { candidate, cost: countTokens(head + body) + READING.tokensPerCall };
    }).sort((a, b) => b.candidate.prior / Math.sqrt(b.cost) - a.candidate.prior / Math.sqrt(a.cost));
    let room = attempt.history.length === 0 && attempt.model.copiesCode ? READING.firstTokens : READING.laterTokens;
    for (const { candidate, cost } of unread) {
      if (room <= 0) break;
      if (candidate.prior * STRONG_DOUBT < this.#bestStep(ranked).promise) continue;
      const doubts = await proofread(attempt, candidate);
      if (!doubts) return false;
      this.#notesOn(candidate).doubts = doubts;
      room -= cost;
    }
    return true;
  }

  #bestStep(ranked: readonly Candidate[], rewriteWorth: number = 1): Step {
    return ranked.flatMap((candidate): Step[] => {
      const { doubts = [], mends, rewrites } = this.#notesOn(candidate);
      return [
        { candidate, promise: rewriteWorth * candidate.prior * AFTER_A_REWRITE ** rewrites },
        ...doubts.map((doubt) => (
          { candidate, doubt, promise: candidate.prior * strengthOf(doubt, candidate) * AFTER_A_MEND ** mends }
        )),
      ];
    }).reduce((best, step) => step.promise > best.promise ? step : best);
  }

  async #take(attempt: Attempt, ranked: readonly Candidate[], { candidate, doubt }: Step): Promise<Proposal> {
    const { path, definition: { qualifiedName, startLine } } = candidate;
    const notes = this.#notesOn(candidate);
    attempt.run.emit({ type: "definition.chosen", attempt: attempt.history.length + 1, path, name: qualifiedName });
    // A partial success in another definition is kept. In this one it may be the wrong cure, and a mended line replaces it.
    const settled = settledRewrites(attempt.history);
    const kept = settled.filter((other) => !isOf(candidate, other));
    let code: string;
    let shown: string | undefined;
    if (doubt) {
      [notes.doubts, notes.mends] = [notes.doubts!.filter((other) => other !== doubt), notes.mends + 1];
      code = fenced(await mendLine(attempt, candidate, doubt));
      notes.replies.push(code);
    } else {
      const order = { candidate, ranked, settled, retries: notes.rewrites++, avoided: notes.replies };
      const reply = await rewrite(attempt, order);
      if (reply) notes.replies.push(reply.text);
      if (reply?.finish !== "complete") return { outcome: { kind: "cut_off" } };
      const failure = withoutAnswer(reply);
      if (failure) return proposalOf(failure, [{ path, qualifiedName, startLine, code: "" }]);
      [code, shown] = [reply.text, reply.shown];
    }
    const written = [{ path, qualifiedName, startLine, code, shown }];
    return proposalOf(await editsFromDefinitions([...kept, ...written], attempt.scope), written, kept);
  }

  #notesOn({ path, code }: Candidate): Notes {
    const notes = this.#notes.get(`${path}\n${code}`) ?? { mends: 0, rewrites: 0, replies: [] };
    this.#notes.set(`${path}\n${code}`, notes);
    return notes;
  }
}

function strengthOf({ at, surprise }: Doubt, candidate: Candidate): number {
  const { head, body } = abridge(candidate);
  const line = candidate.definition.endLine - (body.slice(at - head.length).split("\n").length - 1);
  const blame = candidate.tracedLines.includes(line) ? ON_A_TRACED_LINE : 1;
  return blame * Math.exp(SURPRISE_SLOPE * (surprise - EVEN_SURPRISE));
}

async function isNewEdit({ scope, history }: Attempt, { outcome }: Proposal): Promise<boolean> {
  if (outcome.kind !== "changes" || await areInert(outcome.changes)) return false;
  const patch = formatPatch(scope.root, outcome.changes);
  return !history.some(({ tested }) => tested?.patch === patch);
}
