// Counts a prompt that mostly repeats the last one without tokenizing the repeated part again.

type Count = (text: string) => Promise<number | undefined>;

/** No token is longer, so what lies this far before a difference is tokenized alike in both texts. */
const LONGEST_TOKEN = 128;

export class RunningCount {
  #last: { readonly prompt: string; readonly tokens: number } | undefined;

  /** Both texts are cut at one line of their common start, so whatever the cut does to the two ends cancels out. */
  async of(prompt: string, count: Count): Promise<number | undefined> {
    const last = this.#last;
    const cut = last ? prompt.lastIndexOf("\n", commonLength(last.prompt, prompt) - LONGEST_TOKEN) : 0;
    const [before, now] = last && cut > last.prompt.length / 2
      ? await Promise.all([count(last.prompt.slice(cut)), count(prompt.slice(cut))])
      : [];
    const tokens = last && before !== undefined && now !== undefined ? last.tokens - before + now : await count(prompt);
    if (tokens !== undefined) this.#last = { prompt, tokens };
    return tokens;
  }
}

function commonLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}
