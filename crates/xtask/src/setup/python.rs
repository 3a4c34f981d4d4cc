//! Python's linter, type checker and wheel builder, and the packages that tests compare with.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{micromamba, obtain};
use crate::shell::{command, read, run};
use crate::workspace::Workspace;

/// A Python that has ruff and mypy, and the typed packages that the wheel needs.
pub fn python_linters(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("python-linters");
    let packages = ["ruff", "mypy", "gymnasium", "pillow"];
    python_with(
        &folder,
        &["ruff", "mypy", "gymnasium", "PIL"],
        &[&|| pip(&folder, &packages), &|| micromamba(&folder, &packages)],
    )
}

/// A Python that has maturin.
pub fn maturin(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("maturin");
    python_with(&folder, &["maturin"], &[&|| pip(&folder, &["maturin>=1.9.4,<2"])])
}

/// A Python that has the official MCP client.
pub fn mcp_client(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("mcp");
    // The first major version has no `mcp.client.client`.
    python_with(&folder, &["mcp.client.client", "jsonschema"], &[&|| pip(&folder, &["mcp>=2.4,<3", "jsonschema"])])
}

/// A Python that has uiautomator2, whose client and jar the simulated phone is tried with.
pub fn uiautomator2(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("uiautomator2");
    python_with(&folder, &["uiautomator2"], &[&|| pip(&folder, &["uiautomator2>=3.7,<4"])])
}

/// A Python that can run the wrapper for AndroidWorld's server.
pub fn fastapi(workspace: &Workspace) -> Result<PathBuf> {
    let (folder, packages) = (workspace.cache.join("fastapi"), ["fastapi", "uvicorn"]);
    python_with(&folder, &packages, &[&|| pip(&folder, &packages)])
}

/// A Python of our own that has PyTorch, into which the wheel's extras can be installed. verl needs 3.12 or older.
pub fn trainers(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("trainers");
    let python = folder.join("bin/python");
    obtain(
        "Python with torch",
        "install micromamba, or Python 3.11 or 3.12 as python3",
        || read(command(&python).args(["-c", "import torch, torchvision"])).map(|_| python.clone()),
        &[&|| micromamba(&folder, &["python=3.12", "pytorch-cpu", "torchvision", "pip"]), &|| {
            pip(&folder, &["torch", "torchvision"])
        }],
    )
}

/// A Python that has PyTorch, `transformers` and PEFT. conda-forge comes first, since its build leaves CUDA out.
pub fn pytorch(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("pytorch");
    let packages = |torch| [torch, "torchvision", "transformers>=5.9,<5.10", "peft>=0.18,<0.19", "pillow", "jinja2"];
    python_with(
        &folder,
        &["torch", "torchvision", "transformers", "peft"],
        &[&|| micromamba(&folder, &packages("pytorch-cpu")), &|| pip(&folder, &packages("torch"))],
    )
}

/// A Python that can write AndroidControl's shards. Of android-env, only its protocol buffers are needed.
pub fn tensorflow(workspace: &Workspace) -> Result<PathBuf> {
    let folder = workspace.cache.join("tensorflow");
    let tensorflow =
        if cfg!(all(target_os = "linux", target_arch = "x86_64")) { "tensorflow-cpu" } else { "tensorflow" };
    let install =
        || pip(&folder, &[tensorflow, "pillow"]).and_then(|()| pip_into(&folder, &["--no-deps", "android-env"]));
    python_with(&folder, &["tensorflow", "android_env", "PIL"], &[&install])
}

/// A Python that has LLaMA-Factory, which needs an older `transformers` than [`pytorch`] has.
pub fn llamafactory(workspace: &Workspace) -> Result<PathBuf> {
    let (folder, package) = (workspace.cache.join("llamafactory"), ["llamafactory>=0.9.5,<0.10"]);
    let without_cuda = || {
        micromamba(&folder, &["python=3.12", "pytorch-cpu", "torchvision", "torchaudio", "pip"])?;
        pip_into(&folder, &package)
    };
    python_with(&folder, &["llamafactory"], &[&without_cuda, &|| pip(&folder, &package)])
}

/// The folder of SmolVLM-256M in the hub's standard cache.
pub fn smolvlm(workspace: &Workspace) -> Result<PathBuf> {
    let script = "import huggingface_hub as hub; \
                  print(hub.snapshot_download('HuggingFaceTB/SmolVLM-256M-Instruct', ignore_patterns='onnx/*'))";
    let folder = read(command(pytorch(workspace)?).args(["-c", script]));
    Ok(folder.context("SmolVLM-256M could not be downloaded from the Hugging Face hub")?.into())
}

fn python_with(folder: &Path, modules: &[&str], installers: &[&dyn Fn() -> Result<()>]) -> Result<PathBuf> {
    let (names, pythons) = (modules.join(", "), [PathBuf::from("python3"), folder.join("bin/python")]);
    let has_them = |python: &&PathBuf| read(command(python).args(["-c", &format!("import {names}")])).is_some();
    let packages = Vec::from_iter(modules.iter().filter_map(|module| module.split('.').next()));
    let advice = format!("run `python3 -m pip install {}`", packages.join(" "));
    obtain(&format!("Python with {names}"), &advice, || pythons.iter().find(has_them).cloned(), installers)
}

fn pip(folder: &Path, packages: &[&str]) -> Result<()> {
    run(command("python3").args(["-m", "venv"]).arg(folder))?;
    pip_into(folder, packages)
}

fn pip_into(folder: &Path, packages: &[&str]) -> Result<()> {
    run(command(folder.join("bin/python")).args(["-m", "pip", "install", "--quiet"]).args(packages))
}
