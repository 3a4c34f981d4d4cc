//! Installs the program and the Python package in the ways that users do, and tries them far from the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{command, heading, read, run};
use crate::workspace::Workspace;

/// What crates.io takes.
const LARGEST_PACKAGE: u64 = 10 << 20;
const DUMP: &str = r#"<hierarchy><node bounds="[0,0][1000,2000]">
    <node text="Wi-Fi" clickable="true" bounds="[0,200][1000,400]"/>
    <node text="Bluetooth" clickable="true" bounds="[0,400][1000,600]"/>
</node></hierarchy>"#;

/// All use the locked dependencies, which are compiled already. A git URL gives the last commit.
pub fn check(workspace: &Workspace) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let install = |name: &str| {
        let mut cargo = workspace.command("cargo");
        cargo.current_dir(folder.path()).args(["install", "--locked", "--root"]).arg(folder.path().join(name));
        // Cargo would take the checkout's compiled crates for those of the clone. A wrapper keeps the two apart.
        cargo.env("RUSTC_WORKSPACE_WRAPPER", "env");
        cargo
    };

    heading("Installing from a git URL");
    run(install("git").args(["--git", &format!("file://{}", workspace.root.display()), "tapwright"]))?;
    try_out(&folder.path().join("git"))?;

    heading("Installing from the packages");
    let unpacked = folder.path().join("unpacked");
    let program = unpack_packages(workspace, &unpacked)?;
    run(install("packages").current_dir(&program).args(["--path", "."]))?;
    fs::remove_dir_all(&unpacked)?;
    try_out(&folder.path().join("packages"))?;

    heading("Installing the Python package from a git URL");
    let (venv, url) = (folder.path().join("venv"), format!("git+file://{}", workspace.root.display()));
    run(command("python3").args(["-m", "venv"]).arg(&venv))?;
    let mut pip = workspace.command(venv.join("bin/pip"));
    run(pip.current_dir(&folder).env("RUSTC_WORKSPACE_WRAPPER", "env").args(["install", &url]))?;
    let script = "import tapwright; assert tapwright.evaluate('nano', template='launcher.open')['success_rate'] > 0.5";
    run(command(venv.join("bin/python")).current_dir(&folder).args(["-c", script]))
}

/// Gives the program's folder, in which the other packages stand in for a registry.
fn unpack_packages(workspace: &Workspace, folder: &Path) -> Result<PathBuf> {
    let (packed, version) = (folder.join("package"), workspace.locked_version("tapwright")?);
    let private =
        ["xtask", "tapwright-web", "tapwright-fuzz", "tapwright-python"].map(|package| ["--exclude", package]);
    let mut package = workspace.command("cargo");
    package.args(["package", "--workspace", "--no-verify", "--allow-dirty", "--target-dir"]).arg(folder);
    run(package.args(private.as_flattened()))?;

    let mut patches = "[patch.crates-io]\n".to_owned();
    for file in fs::read_dir(&packed)? {
        let file = file?;
        let file_name = file.file_name().to_string_lossy().into_owned();
        let Some(name) = file_name.strip_suffix(&format!("-{version}.crate")) else { continue };
        ensure!(file.metadata()?.len() <= LARGEST_PACKAGE, "{file_name} is too large to be published");
        run(command("tar").current_dir(folder).arg("-xzf").arg(file.path()))?;
        if name != "tapwright" {
            patches += &format!("{name} = {{ path = \"../{name}-{version}\" }}\n");
        }
    }
    let program = folder.join(format!("tapwright-{version}"));
    fs::create_dir(program.join(".cargo"))?;
    fs::write(program.join(".cargo/config.toml"), patches)?;
    // The lock file learns of the patches, and keeps all else.
    run(command("cargo").current_dir(&program).args(["update", "--workspace"]))?;
    Ok(program)
}

fn try_out(root: &Path) -> Result<()> {
    fs::write(root.join("screen.xml"), DUMP)?;
    for (arguments, expected) in [
        (&["prune", "screen.xml", "--format", "compact"][..], "click: Bluetooth"),
        (&["act", "--dump", "screen.xml", "--task", "tap Bluetooth", "--json"], "[0,400,1000,600]"),
        (&["run", "launcher.open", "--json"], r#""success":true"#),
        (&["train", "--config", "smoke", "--out", "run"], "run"),
    ] {
        let printed = read(Command::new(root.join("bin/tapwright")).current_dir(root).args(arguments));
        let printed = printed.with_context(|| format!("the installed `tapwright {}` failed", arguments.join(" ")))?;
        ensure!(printed.contains(expected), "`tapwright {}` printed no {expected}:\n{printed}", arguments[0]);
    }
    ensure!(root.join("run/report.html").is_file(), "the installed program has trained, and left no report");
    Ok(())
}
