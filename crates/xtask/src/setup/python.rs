//! Python's linter and type checker, and PyTorch for the scripts that compare with it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{micromamba, obtain};
use crate::shell::{command, read, run};
use crate::workspace::Workspace;

/// A Python that has ruff and mypy.
pub fn python_linters(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("python-linters");
    python_with(
        &folder,
        &["ruff", "mypy"],
        &[&|| pip(&folder, &["ruff", "mypy"]), &|| micromamba(&folder, &["ruff", "mypy"])],
    )
}

/// A Python that has PyTorch and safetensors. conda-forge comes first, since its build leaves CUDA out.
pub fn pytorch(workspace: &Workspace) -> Result<PathBuf> {
    let (folder, modules) = (workspace.cache.join("pytorch"), ["torch", "safetensors", "numpy"]);
    python_with(
        &folder,
        &modules,
        &[&|| micromamba(&folder, &["pytorch-cpu", "safetensors", "numpy"]), &|| pip(&folder, &modules)],
    )
}

fn python_with(folder: &Path, modules: &[&str], installers: &[&dyn Fn() -> Result<()>]) -> Result<PathBuf> {
    let (names, pythons) = (modules.join(", "), [PathBuf::from("python3"), folder.join("bin/python")]);
    let has_them = |python: &&PathBuf| read(command(python).args(["-c", &format!("import {names}")])).is_some();
    let advice = format!("run `python3 -m pip install {}`", modules.join(" "));
    obtain(&format!("Python with {names}"), &advice, || pythons.iter().find(has_them).cloned(), installers)
}

fn pip(folder: &Path, packages: &[&str]) -> Result<()> {
    run(command("python3").args(["-m", "venv"]).arg(folder))?;
    run(command(folder.join("bin/python")).args(["-m", "pip", "install", "--quiet"]).args(packages))
}
