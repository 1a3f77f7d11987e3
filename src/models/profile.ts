// What is known of one model. The config's word counts first, then the server's, and the model's name last.
import { FAMILIES, type Family, type Thinking, USUAL_SAMPLING } from "./families.ts";
import { endsInReasoning, markupIn } from "./markup.ts";
import { probeCalling } from "./tools/probe.ts";
import type { Calling, Known, Profile } from "./traits.ts";
import type { Message, ModelCall, ModelSettings, ToolSpec } from "./types.ts";

/** What a server or a GGUF file says. */
export interface Facts {
  readonly template?: string;
  readonly architecture?: string;
  /** What it was loaded from, which may say more than the name that it is served under. */
  readonly origin?: string;
  readonly billions?: number;
  readonly thinking?: Thinking;
  readonly tools?: boolean;
  /** Whether its template shows the calls that were made. */
  readonly showsCalls?: boolean;
}

/** Undefined where the server refuses the conversation, or does not show its prompts. */
export type Render = (
  messages: readonly Message[],
  think: boolean,
  prefill?: string,
  call?: ModelCall,
  tools?: readonly ToolSpec[],
) => Promise<string | undefined>;

// As in `qwen3.5:9b`, `SmolLM2-135M-Instruct` and `mixtral-8x7b`, but not the `A4B` that counts active parameters.
const PARAMETERS = /(?<![a-z\d.])(?:(\d+)x|e)?(\d+(?:[._]\d+)?[bt]|\d{2,3}(?:\.\d+)?m)(?![a-z\d])/gi;
const BILLIONS_IN: Readonly<Record<string, number>> = { m: 0.001, b: 1, t: 1_000 };
/** Their templates and their makers' own service refuse long ids, and a user's turn straight after a result. */
const STRICT_NAMES = /(?:mi[sx]|dev|code|magi|mini)s?tral/i;
const ALWAYS_THINKS = "it always thinks first";
const [QUESTION, BEGINNING] = ["Name a colour.", "My colour is"];

export function profileOf(
  { name, override = {} }: Pick<ModelSettings, "name" | "override">,
  facts: Facts = {},
): Profile {
  const { template } = facts;
  const names = [facts.origin?.split(/[\\/]/).at(-1), name].join(" ");
  const family = first<Family>({
    config: FAMILIES.find((one) => one.name === override.family),
    template: FAMILIES.find((one) => one.template?.test(template ?? "")),
    server: FAMILIES.find((one) => one.names.test(facts.architecture ?? "")),
    name: FAMILIES.find((one) => one.names.test(names)),
  });
  const [open, close] = override.markers ?? [];
  const spelt = template === undefined ? undefined : markupIn(template);
  const isSwitched = /\benable_thinking\b/.test(template ?? "") || override.switch !== undefined;
  const byFamily = family?.value.thinking;
  const thinking = first<Thinking>({
    config: override.thinking ?? (family?.source === "config" ? byFamily : undefined),
    // A server says only that it can think, and not that it must.
    server: byFamily === "always" ? undefined : facts.thinking,
    template: family?.source === "template" && byFamily || (isSwitched ? "optional" : undefined),
  }) ?? (family && byFamily && { value: byFamily, source: family.source });
  const variables = (think: boolean): Profile["variables"]["off"] => (
    {
      enable_thinking: think,
      ...family?.value[think ? "on" : "off"],
      ...override.switch && { [override.switch]: think },
    }
  );
  const withheld = (allowed: boolean | undefined): string | undefined =>
    allowed === false ? "the config says so" : !allowed && thinking?.value === "always" ? ALWAYS_THINKS : undefined;
  const said = first({
    server: facts.tools,
    template: template === undefined ? undefined : /\btools\b/.test(template),
  });
  const way: Calling["way"] = override.tools === false || said?.value === false
    ? "text"
    : facts.showsCalls === false
    ? "listed"
    : STRICT_NAMES.test(`${names} ${facts.architecture}`)
    ? "strict"
    : "native";
  return {
    family: family && { value: family.value.name, source: family.source },
    billions: first({ config: override.billions, server: facts.billions, name: billionsIn(names) }),
    thinking,
    tools: first({ config: override.tools }) ?? said,
    calling: { way },
    markup: open ? { open, close } : family?.value.markup ?? spelt,
    needsCue: family?.value.needsCue,
    sampling: family?.value.sampling ?? USUAL_SAMPLING,
    variables: { off: variables(false), on: variables(true) },
    without: { prefill: withheld(override.prefill), constrain: withheld(override.constrain) },
  };
}

/** Adds what shows in the prompts that the model's template really renders. */
export async function withRendered(profile: Profile, render: Render): Promise<Profile> {
  const messages: Message[] = [{ role: "system", content: "Be brief." }, { role: "user", content: QUESTION }];
  const endings = await Promise.all([
    render(messages, false),
    render(messages, true),
    render(messages, false, BEGINNING),
  ]);
  const [off, on, begun] = endings.map((prompt) => prompt?.split(QUESTION).at(-1));
  if (off === undefined) return profile;
  const markup = profile.markup ?? markupIn(off + on);
  const opens = { off: endsInReasoning(off, markup), on: endsInReasoning(on ?? "", markup) };
  const mustThink = opens.off && profile.thinking?.source !== "config";
  const reason = mustThink ? ALWAYS_THINKS : undefined;
  const misplaced = begun === undefined
    ? "its template refuses that"
    : endsInReasoning(begun, markup)
    ? "its template puts that inside the reasoning"
    : undefined;
  return {
    ...profile,
    markup,
    opens,
    thinking: mustThink ? { value: "always", source: "template" } : profile.thinking,
    without: {
      prefill: profile.without.prefill ?? reason ?? misplaced,
      constrain: profile.without.constrain ?? reason,
    },
  };
}

/** How the template takes tools, by the prompts that it renders. Undefined where none shows them. */
export async function renderedCalling({ calling }: Profile, render: Render): Promise<Calling | undefined> {
  if (calling?.way === "text") return undefined;
  const found = await probeCalling(({ messages, tools }) => render(messages, false, undefined, undefined, tools));
  return found?.way === "native" && calling?.way === "strict" ? { ...found, way: "strict" } : found;
}

export function variablesFor({ variables }: Profile, think: boolean | undefined): Profile["variables"]["off"] {
  return variables[think ? "on" : "off"];
}

export function opensReasoning({ opens }: Profile, think: boolean | undefined): boolean | undefined {
  return opens?.[think ? "on" : "off"];
}

/** What must follow a rendered prompt for the model to have thought this, and to be about to answer. */
export function thoughtMarkup(profile: Profile, think: boolean | undefined, thought: string): string {
  const { markup } = profile;
  return `${opensReasoning(profile, think) ? "" : markup?.open}${thought}${markup?.close}`;
}

export function billionsIn(name: string | undefined): number | undefined {
  const match = [...name?.matchAll(PARAMETERS) ?? []].at(-1);
  if (!match) return undefined;
  const [, experts = "1", size] = match;
  return Number(experts) * parseFloat(size.replace("_", ".")) * BILLIONS_IN[size.at(-1)!.toLowerCase()];
}

export function billionsOf(parameters: number | undefined): number | undefined {
  return parameters ? parameters / 1e9 : undefined;
}

function first<T>(bySource: Partial<Record<Known<T>["source"], T>>): Known<T> | undefined {
  const found = Object.entries(bySource).find(([, value]) => value !== undefined);
  return found && { source: found[0] as Known<T>["source"], value: found[1] };
}
