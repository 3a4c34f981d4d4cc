//! Gives a mistake in an array's element the line of that element.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// Like `#[serde(try_from)]`. That checks a value after it has been read, when TOML knows only the line of its array.
pub fn try_from<'de, Written, Checked, D>(deserializer: D) -> Result<Checked, D::Error>
where
    Written: Deserialize<'de>,
    Checked: TryFrom<Written, Error: fmt::Display>,
    D: Deserializer<'de>,
{
    deserializer.deserialize_newtype_struct("checked", Checker::<Written, Checked>(PhantomData))
}

struct Checker<Written, Checked>(PhantomData<(Written, Checked)>);

impl<'de, Written: Deserialize<'de>, Checked: TryFrom<Written, Error: fmt::Display>> Visitor<'de>
    for Checker<Written, Checked>
{
    type Value = Checked;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Checked, D::Error> {
        Written::deserialize(deserializer)?.try_into().map_err(Error::custom)
    }
}
