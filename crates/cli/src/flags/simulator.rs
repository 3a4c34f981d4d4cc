//! Which apps the simulator has, and in which language.

use std::path::PathBuf;

use tapwright_engine::{AppsConfig, Language};

#[derive(clap::Args)]
#[command(next_help_heading = "Simulator")]
pub struct SimulatorFlags {
    /// `en` or `zh`: of the instructions, and of the apps that have an interface in it
    #[arg(long, value_name = "CODE", default_value_t)]
    pub language: Language,
    #[command(flatten)]
    pub apps: AppsFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulator")]
pub struct AppsFlags {
    /// Your own apps: a TOML file, a folder of them, or an Android `res` folder. May be repeated
    #[arg(long, value_name = "DIR")]
    apps: Vec<PathBuf>,
    /// Take a `res` folder's strings from this locale, such as `de` or `zh-rCN` [default: the task's language]
    #[arg(long, value_name = "LOCALE", requires = "apps")]
    locale: Option<String>,
}

impl AppsFlags {
    pub fn config(&self) -> AppsConfig {
        AppsConfig { paths: self.apps.clone(), locale: self.locale.clone() }
    }
}
