//! The WebAssembly bundles of `wasm-pack.toml`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;

use crate::setup::WasmTools;
use crate::shell::{heading, run};
use crate::workspace::Workspace;

const SCRIPT: &str = "tapwright.js";
const MODULE: &str = "tapwright_bg.wasm";

/// One build of the `web` crate. `wasm-pack.toml` explains the fields.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Bundle {
    pub name: String,
    pub features: Vec<String>,
    pub profile: String,
    #[serde(default)]
    wasm_opt: Vec<String>,
    pub out_dir: String,
    budget_kb: usize,
    #[serde(default)]
    pub needs_model: bool,
}

impl Bundle {
    /// Every bundle, in the order they are built.
    pub fn all(workspace: &Workspace) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            bundle: Vec<Bundle>,
        }
        Ok(workspace.read_toml::<File>("wasm-pack.toml")?.bundle)
    }

    /// The bundle with this name.
    pub fn named(workspace: &Workspace, name: &str) -> Result<Self> {
        let all = Self::all(workspace)?;
        let names = all.iter().map(|bundle| bundle.name.as_str()).collect::<Vec<_>>().join(", ");
        let bundle = all.into_iter().find(|bundle| bundle.name == name);
        bundle.with_context(|| format!("wasm-pack.toml has no bundle `{name}`; it has {names}"))
    }

    /// Whether it holds burn's GPU back end, which takes longer to compile than all the other bundles.
    pub fn is_webgpu(&self) -> bool {
        self.features.iter().any(|feature| feature == "webgpu")
    }

    /// Builds the bundle and puts it into the site.
    pub fn build(&self, workspace: &Workspace, tools: &WasmTools) -> Result<()> {
        heading(&format!("Building the {} bundle", self.name));
        let staging = workspace.target.join("bundles").join(&self.name);
        run(tools
            .wasm_pack()
            .args([
                "--log-level",
                "warn",
                "build",
                "web",
                "--target",
                "web",
                "--mode",
                "no-install",
                "--no-pack",
                "--no-opt",
            ])
            .args(["--profile", &self.profile, "--out-name", "tapwright", "--out-dir"])
            .arg(&staging)
            .args(["--", "--features", &self.features.join(",")]))?;

        let script = fs::read(staging.join(SCRIPT))?;
        let module = fs::read(self.optimise(&staging, tools)?)?;
        let folder = workspace.dist().join(&self.out_dir);
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(SCRIPT), script))
            .and_then(|()| fs::write(folder.join(MODULE), module))
            .with_context(|| format!("cannot write into {}", folder.display()))
    }

    /// Fails if the bundle in the site is over its size budget.
    pub fn check_budget(&self, workspace: &Workspace) -> Result<()> {
        let folder = workspace.dist().join(&self.out_dir);
        let kb = self.size_within_budget(&[&fs::read(folder.join(SCRIPT))?, &fs::read(folder.join(MODULE))?])?;
        eprintln!("{}: {kb} KB gzipped, of a budget of {} KB", self.name, self.budget_kb);
        Ok(())
    }

    /// The module to ship. wasm-opt is run here rather than by wasm-pack, which has one set of flags for all
    /// custom profiles and repeats the work even when nothing has changed.
    fn optimise(&self, staging: &Path, tools: &WasmTools) -> Result<PathBuf> {
        let input = staging.join(MODULE);
        if self.wasm_opt.is_empty() {
            return Ok(input);
        }
        let (output, stamp) = (staging.join("optimised.wasm"), staging.join("optimised.from"));
        let source = [self.wasm_opt.join(" ").into_bytes(), fs::read(&input)?].concat();
        if !(output.is_file() && fs::read(&stamp).is_ok_and(|last| last == source)) {
            // An interrupted run must not leave the old stamp beside a new output.
            fs::write(&stamp, "")?;
            run(tools.wasm_opt().args(&self.wasm_opt).arg(&input).arg("-o").arg(&output))?;
            fs::write(&stamp, source)?;
        }
        Ok(output)
    }

    /// The files' gzipped size in KB, unless that is over the budget.
    fn size_within_budget(&self, files: &[&[u8]]) -> Result<usize> {
        let mut bytes = 0;
        for file in files {
            let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
            gzip.write_all(file)?;
            bytes += gzip.finish()?.len();
        }
        let (kb, name, budget) = (bytes.div_ceil(1000), &self.name, self.budget_kb);
        ensure!(kb <= budget, "the {name} bundle is {kb} KB gzipped, over its budget of {budget} KB in wasm-pack.toml");
        Ok(kb)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_counts_all_files_after_compression() {
        let bundle: Bundle =
            toml::from_str("name = 'a'\nfeatures = []\nprofile = 'p'\nout-dir = 'o'\nbudget-kb = 3").unwrap();
        let noise: Vec<u8> =
            std::iter::successors(Some(1_u32), |n| Some(n.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)))
                .map(|n| (n >> 24) as u8)
                .take(2000)
                .collect();
        assert_eq!(bundle.size_within_budget(&[&[0; 100_000]]).unwrap(), 1);
        assert_eq!(bundle.size_within_budget(&[&noise]).unwrap(), 3);
        let error = bundle.size_within_budget(&[&noise, &noise]).unwrap_err();
        assert!(error.to_string().contains("5 KB gzipped, over its budget of 3 KB"), "{error}");
    }

    #[test]
    fn an_unknown_bundle_is_refused_with_the_known_ones() {
        let workspace = Workspace { root: "../..".into(), target: PathBuf::new(), cache: PathBuf::new() };
        let error = Bundle::named(&workspace, "prunr").unwrap_err();
        assert!(error.to_string().contains("no bundle `prunr`; it has pruner, "), "{error}");
    }
}
