//! The simulator, as the trainer's phones.

use tapwright_agent::{Fault, Task};
use tapwright_sim::{Seeds, SimPhone, Template};
use tapwright_train::{Phones, Purpose};

/// Each of the trainer's tasks is a template.
pub struct SimPhones(pub Vec<Template>);

impl Phones for SimPhones {
    type Phone = SimPhone;

    const IS_DETERMINISTIC: bool = true;

    fn phone(&self) -> SimPhone {
        SimPhone::new(0)
    }

    fn tasks(&self, purpose: Purpose) -> Vec<String> {
        let counts = |template: &&Template| purpose == Purpose::Training || !template.is_dead_end();
        self.0.iter().filter(counts).map(|template| template.name().to_owned()).collect()
    }

    fn task(&self, name: &str, purpose: Purpose, seed: u64) -> Result<Task, Fault> {
        let template = Template::named(name).ok_or_else(|| Fault::Task(format!("there is no template {name}")))?;
        Ok(seeds(purpose).task(&template, seed))
    }
}

pub fn seeds(purpose: Purpose) -> Seeds {
    match purpose {
        Purpose::Training => Seeds::Training,
        Purpose::Validation => Seeds::Validation,
    }
}
