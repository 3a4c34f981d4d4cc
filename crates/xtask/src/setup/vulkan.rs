//! An adapter for native wgpu, on a machine that may have no GPU.

use std::fs;

use anyhow::Result;

use super::{apt, obtain};

/// Linux lists its Vulkan drivers in a folder, and Mesa's include one in software. Other systems always have one.
pub fn vulkan_driver() -> Result<()> {
    let is_listed = || fs::read_dir("/usr/share/vulkan/icd.d").is_ok_and(|mut files| files.next().is_some());
    obtain(
        "a Vulkan driver",
        "install Mesa's (`sudo apt-get install mesa-vulkan-drivers`)",
        || (!cfg!(target_os = "linux") || is_listed()).then_some(()),
        &[&|| apt(&["mesa-vulkan-drivers", "libvulkan1"])],
    )
}
