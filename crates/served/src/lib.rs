//! Models behind an OpenAI-compatible server, as policy and as judge.
