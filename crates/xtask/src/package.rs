//! The npm package: `web/npm`, with two of the site's bundles and its model, as a tarball in `target/npm`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::bundle::Bundle;
use crate::setup::Npm;
use crate::shell::{heading, run};
use crate::site::Site;
use crate::workspace::Workspace;

const SOURCE: &str = "web/npm";
const BUNDLES: [&str; 2] = ["pruner", "nano-cpu"];

/// Brings the package's bundles up to date, and packs it. Returns the tarball's path.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    let site = Site::set_up(workspace)?;
    for name in BUNDLES {
        // One that is in the site already may be from older sources, which only cargo can tell.
        let bundle = Bundle::named(workspace, name)?;
        site.add_bundle(&bundle)?;
        bundle.check_budget(workspace)?;
    }
    pack(workspace, &site.npm)
}

/// Packs the bundles and the model that are in the site now. Returns the tarball's path.
pub fn pack(workspace: &Workspace, npm: &Npm) -> Result<PathBuf> {
    heading("Packing the npm package");
    install_tools(workspace, npm)?;
    // Beside the site, where the browser tests look for it.
    let folder = workspace.dist().with_file_name("npm");
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    let contents = folder.join("package");
    let source = workspace.root.join(SOURCE);
    run(npm.command(&source).args(["run", "build"]).env("DIST", workspace.dist()).env("OUT", &contents))?;
    run(npm.command(&contents).args(["pack", "--loglevel=warn", "--pack-destination", ".."]))?;

    let version = workspace.locked_version("tapwright")?;
    let tarball = folder.join(format!("tapwright-{version}.tgz"));
    ensure!(tarball.is_file(), "the version in {SOURCE}/package.json must be the program's, {version}");
    Ok(tarball)
}

/// Lints and type-checks the package's sources. It needs no bundle.
pub fn check(workspace: &Workspace, npm: &Npm) -> Result<()> {
    heading("Linting and type-checking the npm package");
    install_tools(workspace, npm)?;
    let source = workspace.root.join(SOURCE);
    run(npm.command(&source).args(["run", "lint"]))?;
    run(npm.command(&source).args(["run", "typecheck"]))
}

/// The package is built and checked with the page's tools.
fn install_tools(workspace: &Workspace, npm: &Npm) -> Result<()> {
    npm.install(&workspace.root.join("www"))
}
