//! `tapwright completions`.

use std::any::TypeId;
use std::io::{self, Write};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;
use tapwright_adbd::Trouble;
use tapwright_agent::{Coordinates, Profile};
use tapwright_data::dataset::{ImportFormat, InstructionLevel};
use tapwright_engine::{Language, PhoneChoice, Split, Stage};

/// Print a script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tapwright completions bash > ~/.local/share/bash-completion/completions/tapwright
  tapwright completions zsh > ~/.zfunc/_tapwright
  tapwright completions fish > ~/.config/fish/completions/tapwright.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, program: Command) -> Result<()> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut with_choices(program), "tapwright", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// The crates parse these values themselves, and also take other spellings, so clap does not know their choices.
fn with_choices(command: Command) -> Command {
    let offer = |arg: Arg| match choices(&arg) {
        Some(names) => arg.value_parser(PossibleValuesParser::new(names)),
        None => arg,
    };
    command.mut_args(offer).mut_subcommands(with_choices)
}

fn choices(arg: &Arg) -> Option<Vec<&'static str>> {
    // clap takes only names that live as long as the program, which ends with this command.
    let printed = |name: String| &*name.leak();
    let kinds = [
        (TypeId::of::<Coordinates>(), Coordinates::ALL.iter().map(|it| it.name()).collect()),
        (TypeId::of::<InstructionLevel>(), InstructionLevel::NAMES.map(|(name, _)| name).into()),
        (TypeId::of::<ImportFormat>(), ImportFormat::NAMES.map(|(name, _)| name).into()),
        (TypeId::of::<Language>(), Language::ALL.iter().map(Language::to_string).map(printed).collect()),
        // The others go on with a serial, a name or an address.
        (TypeId::of::<PhoneChoice>(), vec!["sim", "adb", "adb:all"]),
        (TypeId::of::<Profile>(), Profile::ALL.iter().map(|it| it.name()).collect()),
        (TypeId::of::<Split>(), Split::ALL.iter().map(Split::to_string).map(printed).collect()),
        (TypeId::of::<Stage>(), Stage::ALL.iter().map(Stage::to_string).map(printed).collect()),
        (TypeId::of::<Trouble>(), Trouble::ALL.iter().map(|fault| fault.name()).collect()),
    ];
    kinds.into_iter().find(|(kind, _)| arg.get_value_parser().type_id() == *kind).map(|(_, names)| names)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_choice_is_taken_by_its_flag() {
        fn check(command: &Command) -> usize {
            let offers = command.get_arguments().filter_map(|arg| Some((arg, choices(arg)?)));
            let checked = offers.inspect(|(arg, names)| {
                let alone = Command::new("alone").arg(Arg::new("value").value_parser(arg.get_value_parser().clone()));
                names.iter().for_each(|name| drop(alone.clone().try_get_matches_from(["alone", name]).unwrap()));
            });
            checked.count() + command.get_subcommands().map(check).sum::<usize>()
        }
        assert!(check(&crate::Command::command()) >= 7);
    }
}
