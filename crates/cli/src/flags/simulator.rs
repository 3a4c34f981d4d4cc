//! Which apps the simulator has, and in which language.

use std::path::PathBuf;

use tapwright_engine::{AppsConfig, Language};

#[derive(clap::Args)]
#[command(next_help_heading = "Simulator")]
pub struct SimulatorFlags {
    /// `en` or `zh`: of the instructions, and of the apps that have an interface in it
    #[arg(long, value_name = "CODE", default_value_t)]
    pub language: Language,
    /// Your own apps: a TOML file, a folder of them, or an Android `res` folder. May be repeated
    #[arg(long, value_name = "DIR")]
    apps: Vec<PathBuf>,
    /// Which strings of that `res` folder are used, such as `de` or `zh-rCN` [default: those of `values`]
    #[arg(long, value_name = "LOCALE", requires = "apps")]
    locale: Option<String>,
}

impl SimulatorFlags {
    pub fn apps(&self) -> AppsConfig {
        AppsConfig { paths: self.apps.clone(), locale: self.locale.clone() }
    }
}
