//! The pretrained architectures. A new one is a folder here, and a line in [`select`].

mod architecture;
mod qwen2_5_vl;
mod smolvlm;

use architecture::Architecture;

use super::files::config::{self, ConfigFile};
use super::files::damaged;
use crate::Error;

pub fn select(config: &ConfigFile) -> Result<&'static Architecture, Error> {
    match config.0["model_type"].as_str().ok_or_else(|| damaged(config::FILE, "it has no model_type"))? {
        "idefics3" => Ok(&smolvlm::ARCHITECTURE),
        "qwen2_5_vl" => Ok(&qwen2_5_vl::ARCHITECTURE),
        "smolvlm" => Err(Error::Unsupported("SmolVLM2".to_owned())),
        other => Err(Error::Unsupported(format!(
            "the architecture {other}, which is neither SmolVLM's (idefics3) nor Qwen2.5-VL's (qwen2_5_vl),"
        ))),
    }
}
