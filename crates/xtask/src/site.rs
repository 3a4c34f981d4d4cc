//! The static site in `target/dist`: the page, the bundles, the model and the font for Chinese.

use std::fs;

use anyhow::{Context, Result};

use crate::bundle::Bundle;
use crate::setup::{Npm, WasmTools};
use crate::shell::{heading, run};
use crate::workspace::Workspace;

const MODEL_FILES: [(&str, &str); 2] =
    [("crates/embedding", "embedding.safetensors"), ("crates/policy/assets", "weights.safetensors")];
/// The one that the simulator has built in natively.
const FONT: &str = "DroidSansFallback";
const FONT_NOTICE: &str = "Droid Sans Fallback\nCopyright The Android Open Source Project\n\n";

/// Builds the whole site afresh, or the page and the bundles named.
pub fn build(workspace: &Workspace, only: &[String]) -> Result<()> {
    let bundles = match only {
        [] => Bundle::all(workspace)?,
        names => names.iter().map(|name| Bundle::named(workspace, name)).collect::<Result<_>>()?,
    };
    let site = Site::set_up(workspace)?;
    if only.is_empty() {
        site.clear()?;
    }
    site.assemble(&bundles)
}

/// Builds the site's parts, in any order.
pub struct Site<'a> {
    workspace: &'a Workspace,
    /// For the page.
    pub npm: Npm,
    /// For the bundles.
    pub wasm: WasmTools<'a>,
}

impl<'a> Site<'a> {
    /// Finds or installs the tools.
    pub fn set_up(workspace: &'a Workspace) -> Result<Self> {
        let npm = Npm::set_up(workspace)?;
        let wasm = WasmTools::set_up(workspace, &npm)?;
        Ok(Self { workspace, npm, wasm })
    }

    /// Removes what earlier builds left.
    pub fn clear(&self) -> Result<()> {
        let dist = self.workspace.dist();
        if dist.exists() {
            fs::remove_dir_all(&dist).with_context(|| format!("cannot empty {}", dist.display()))?;
        }
        Ok(())
    }

    /// Builds these bundles and the page, and holds the bundles to their size budgets.
    pub fn assemble(&self, bundles: &[Bundle]) -> Result<()> {
        bundles.iter().try_for_each(|bundle| self.add_bundle(bundle))?;
        self.add_page()?;
        bundles.iter().try_for_each(|bundle| bundle.check_budget(self.workspace))
    }

    /// Builds `www`.
    pub fn add_page(&self) -> Result<()> {
        heading("Building the page");
        let (www, dist) = (self.workspace.root.join("www"), self.workspace.dist());
        self.add_font()?;
        self.npm.install(&www)?;
        run(self.npm.command(&www).args(["run", "build"]).env("DIST", dist))
    }

    /// It has the Apache licence, as this project has.
    fn add_font(&self) -> Result<()> {
        let folder = self.workspace.dist().join("fonts");
        let font = mupdf_fonts_droid::find_by_name(FONT, false, false).context("the font for Chinese is missing")?;
        let licence = fs::read_to_string(self.workspace.root.join("LICENSE-APACHE"))?;
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(format!("{FONT}.ttf")), font.data))
            .and_then(|()| fs::write(folder.join("LICENSE.txt"), format!("{FONT_NOTICE}{licence}")))
            .with_context(|| format!("cannot write into {}", folder.display()))
    }

    /// Builds a bundle, and copies the model if the bundle runs it.
    pub fn add_bundle(&self, bundle: &Bundle) -> Result<()> {
        if bundle.needs_model {
            self.add_model()?;
        }
        bundle.build(self.workspace, &self.wasm)
    }

    /// Copies the shipped model.
    pub fn add_model(&self) -> Result<()> {
        let folder = self.workspace.dist().join("model");
        fs::create_dir_all(&folder)?;
        for (place, name) in MODEL_FILES {
            let source = self.workspace.root.join(place).join(name);
            let bytes = fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
            // A page may be downloading the copy that an earlier bundle brought.
            if fs::read(folder.join(name)).ok().as_ref() != Some(&bytes) {
                fs::write(folder.join(name), bytes)?;
            }
        }
        Ok(())
    }
}
