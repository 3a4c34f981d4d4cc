// The files that the `vlm` bundles read.

/** The prompt settings that an adapter, or a model that it was merged into, was trained with. */
export const promptSettings = "tapwright.json";

const settings = [
  promptSettings,
  "config.json",
  "preprocessor_config.json",
  "processor_config.json",
  "chat_template.jinja",
  "chat_template.json",
  "tokenizer_config.json",
  "tokenizer.json",
];

export const adapterConfig = "adapter_config.json";
export const adapterWeights = "adapter_model.safetensors";

/** One file, or an index and its shards. */
export const isBaseWeights = (name: string) => /^model(-\d+-of-\d+)?\.safetensors(\.index\.json)?$/.test(name);
export const isOfBase = (name: string) => settings.includes(name) || isBaseWeights(name);
