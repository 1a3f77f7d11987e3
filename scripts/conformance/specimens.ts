// The families that the suite tries, and how each one's toy model behaves.

export interface Specimen {
  readonly name: string;
  /** The file of its real chat template, in llama.cpp's `models/templates`. */
  readonly template: string;
  readonly bos?: string;
  readonly eos: string;
  /** Absent if it cannot think. */
  readonly thinking?: {
    /** The end of a prompt after which it thinks. */
    readonly cue: string;
    /** What it writes first, where the prompt has not. */
    readonly open?: string;
    readonly close: string;
    readonly isAlways?: true;
  };
  /** Its call of `paint`, and what then ends its thinking, if that differs. */
  readonly call: { readonly text: string; readonly afterThinking?: string };
  /** How Ollama, which runs no Jinja, is told the family. Absent where it has no way to. */
  readonly modelfile?: string;
  /** Its template is beyond the embedded engine's Jinja. */
  readonly needsServer?: true;
  /** Only its tool calls are tried. */
  readonly isForTools?: true;
}

const builtIn = (renderer: string, parser: string = renderer): string => `RENDERER ${renderer}\nPARSER ${parser}`;
const goTemplate = (source: string): string => `TEMPLATE """${source}"""`;
const CHATML_THINKING = { cue: "<think>\n", close: "\n</think>\n\n" };
const ARGUMENTS = '{"colour": "teal", "coats": 2}';
const TAGGED_CALL = {
  text: "<tool_call>\n<function=paint>\n<parameter=colour>\nteal\n</parameter>\n<parameter=coats>\n2\n</parameter>\n" +
    "</function>\n</tool_call>",
};

export const SPECIMENS: readonly Specimen[] = [
  {
    name: "Qwen3.5",
    template: "Qwen3.5-4B",
    eos: "<|im_end|>",
    thinking: CHATML_THINKING,
    call: TAGGED_CALL,
    modelfile: builtIn("qwen3.5"),
  },
  {
    name: "Qwen3-Coder",
    template: "Qwen3-Coder",
    eos: "<|im_end|>",
    call: TAGGED_CALL,
    modelfile: builtIn("qwen3-coder"),
  },
  {
    name: "gpt-oss",
    template: "openai-gpt-oss-120b",
    eos: "<|return|>",
    thinking: {
      cue: "<|start|>assistant",
      open: "<|channel|>analysis<|message|>",
      close: "<|end|><|start|>assistant<|channel|>final<|message|>",
      isAlways: true,
    },
    call: {
      text: ARGUMENTS,
      afterThinking: "<|end|><|start|>assistant<|channel|>commentary to=functions.paint <|constrain|>json<|message|>",
    },
    modelfile: "PARSER harmony\n" + goTemplate(
      "<|start|>system<|message|>Reasoning: {{ .ThinkLevel }}{{ range .Tools }}{{ . }}{{ end }}<|end|>" +
        "{{ range .Messages }}<|start|>{{ .Role }}" +
        "{{ if .Thinking }}<|channel|>analysis{{ end }}<|message|>{{ .Thinking }}{{ .Content }}" +
        "{{ range .ToolCalls }}{{ .Function.Arguments }}{{ end }}<|end|>{{ end }}<|start|>assistant",
    ),
  },
  {
    name: "Gemma 4",
    template: "google-gemma-4-31B-it",
    bos: "<bos>",
    eos: "<turn|>",
    thinking: { cue: "<|turn>model\n", open: "<|channel>thought\n", close: "<channel|>" },
    call: { text: '<|tool_call>call:paint{coats:2,colour:<|"|>teal<|"|>}<tool_call|>' },
    modelfile: builtIn("gemma4-large", "gemma4"),
  },
  {
    name: "Devstral",
    template: "unsloth-mistral-Devstral-Small-2507",
    bos: "<s>",
    eos: "</s>",
    call: { text: `[TOOL_CALLS]paint[ARGS]${ARGUMENTS}` },
    modelfile: goTemplate("[SYSTEM_PROMPT]{{ .System }}[/SYSTEM_PROMPT][INST]{{ .Prompt }}[/INST]{{ .Response }}"),
  },
  {
    name: "GLM 4.7",
    template: "GLM-4.7-Flash",
    eos: "<|endoftext|>",
    thinking: { cue: "<think>", close: "</think>" },
    call: {
      text: "<tool_call>paint<arg_key>colour</arg_key><arg_value>teal</arg_value>" +
        "<arg_key>coats</arg_key><arg_value>2</arg_value></tool_call>",
    },
    modelfile: builtIn("glm-4.7"),
  },
  {
    name: "Seed-OSS",
    template: "ByteDance-Seed-OSS",
    bos: "<seed:bos>",
    eos: "<seed:eos>",
    thinking: { cue: "<seed:bos>assistant\n", open: "<seed:think>", close: "</seed:think>" },
    call: {
      text: "<seed:tool_call>\n<function=paint>\n<parameter=colour>teal</parameter>\n<parameter=coats>2</parameter>\n" +
        "</function>\n</seed:tool_call>",
    },
    needsServer: true,
  },
  {
    name: "Step 3.5",
    template: "StepFun3.5-Flash",
    eos: "<|im_end|>",
    thinking: { ...CHATML_THINKING, isAlways: true },
    call: TAGGED_CALL,
  },
  {
    name: "Ministral 3",
    template: "mistralai-Ministral-3-14B-Reasoning-2512",
    bos: "<s>",
    eos: "</s>",
    call: { text: `[TOOL_CALLS]paint[ARGS]${ARGUMENTS}` },
    isForTools: true,
  },
  {
    name: "Llama 3.1",
    template: "meta-llama-Llama-3.1-8B-Instruct",
    bos: "<|begin_of_text|>",
    eos: "<|eot_id|>",
    call: { text: `{"name": "paint", "parameters": ${ARGUMENTS}}` },
    isForTools: true,
  },
  {
    name: "SmolLM3",
    template: "HuggingFaceTB-SmolLM3-3B",
    eos: "<|im_end|>",
    call: { text: `<tool_call>\n{"name": "paint", "arguments": ${ARGUMENTS}}\n</tool_call>` },
    isForTools: true,
  },
];
