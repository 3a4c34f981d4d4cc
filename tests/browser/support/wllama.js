// wllama, which is llama.cpp in wasm, as a peer for the page's speed: in the same Chromium, on one thread of the CPU.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { launch } from "./environment.js";
import { question } from "./models.js";
import { serve } from "./server.js";

/** As in `tapwright bench vlm`. */
const replyTokens = 32;

export class Wllama {
  /** `folder` is that of the npm package, and `ggufs` are the files of the model and of its projector. */
  static async open(folder, ggufs) {
    const sizes = ggufs.map((file) => statSync(file).size);
    const messages = await recordMessages();
    const server = await serve(folder, (name, response) => {
      // Without the content security policy, which forbids wllama's worker.
      if (name === "index.html") return response.writeHead(200, { "Content-Type": "text/html" }).end();
      if (!(name in ggufs)) return false;
      return createReadStream(ggufs[name]).pipe(response.writeHead(200, { "Content-Length": sizes[name] }));
    });
    const wllama = Object.assign(new Wllama(), { messages, server });
    try {
      wllama.browser = await launch();
      wllama.page = await wllama.browser.newPage();
      await wllama.page.goto(server.address);
      wllama.version = await wllama.page.evaluate(load, Object.keys(ggufs));
      return wllama;
    } catch (error) {
      await wllama.close();
      throw error;
    }
  }

  /** Answers the page's question about `picture`, a PNG: `{ pace, promptTokens, reply }`, with `pace` as the page's. */
  async run(picture) {
    const asked = { messages: this.messages, picture: picture.toString("base64"), replyTokens };
    const { times, timings, reply } = await this.page.evaluate(answer, asked);
    assert.equal(timings.cache_n, 0, "wllama took a part of the prompt from its cache");
    assert.equal(times.length, replyTokens);
    const pace = { firstToken: times[0], tokensPerSecond: (1000 * (replyTokens - 1)) / (times.at(-1) - times[0]) };
    return { pace, promptTokens: timings.prompt_n, reply };
  }

  async close() {
    await this.browser?.close();
    this.server.close();
  }
}

/** A served model is sent the messages that a pretrained one reads, so this stands in for a server. */
async function recordMessages() {
  let messages;
  const server = createServer(async (request, response) => {
    ({ messages } = await json(request));
    const choices = [{ message: { content: 'do(action="Back")' } }];
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ choices }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const args = question(`openai:http://127.0.0.1:${server.address().port}#any`).filter((arg) => arg !== "--int8");
  await promisify(execFile)(process.env.TAPWRIGHT, ["act", ...args]).finally(() => server.close());
  return messages;
}

/** Runs in the browser. */
async function load(addresses) {
  const { Wllama } = await import(new URL("esm/index.js", location).href);
  window.wllama = new Wllama({ default: "esm/wasm/wllama.wasm" });
  // Or it would fetch a slower build from a CDN where the browser lacks a feature.
  window.wllama.setCompat(null);
  const files = await Promise.all(addresses.map(async (address) => (await fetch(address)).blob()));
  // llama.cpp encodes even a picture of one tile twice, as the tile and as an overview, and has no option against it.
  // With a limit on tokens and a longest edge of 2^31 - 1, its grid overflows to no tiles and leaves the overview.
  const oneTile = { image_max_tokens: 64 };
  // Flash attention is on by default, but wllama wrote more slowly with it.
  const oneCore = { n_threads: 1, n_gpu_layers: 0, flash_attn: false };
  await window.wllama.loadModel(files, { n_parallel: 1, n_ctx: 2048, ...oneCore, ...oneTile });
  return Wllama.getLibllamaVersion();
}

/** Runs in the browser. `times` are the milliseconds until each token was there. */
async function answer({ messages, picture, replyTokens }) {
  const data = Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0)).buffer;
  for (const { content } of messages) {
    if (Array.isArray(content)) content[content.findIndex((part) => part.image_url)] = { type: "image", data };
  }
  const [result, start] = [{ times: [], reply: "" }, performance.now()];
  await window.wllama.createChatCompletion({
    messages,
    max_tokens: replyTokens,
    ignore_eos: true,
    temperature: 0,
    top_k: 1,
    cache_prompt: false,
    timings_per_token: true,
    stream: true,
    onData({ choices, timings }) {
      result.reply += choices[0]?.delta.content ?? "";
      result.timings = timings ?? result.timings;
      while (result.times.length < timings?.predicted_n) result.times.push(performance.now() - start);
    },
  });
  return result;
}
