// The files that the `vlm` bundles read.

const settings = [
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
/** The prompt settings that an adapter was trained with. */
export const adapterPrompt = "tapwright.json";

/** One file, or an index and its shards. */
export const isBaseWeights = (name: string) => /^model(-\d+-of-\d+)?\.safetensors(\.index\.json)?$/.test(name);
export const isOfBase = (name: string) => settings.includes(name) || isBaseWeights(name);
