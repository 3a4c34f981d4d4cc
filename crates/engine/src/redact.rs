//! `Debug` for configs whose addresses may hold a password or a key.

use std::fmt::{self, Debug, Formatter};

/// Hides the whole value if it may have a login or a query. A password can contain any character, so no part is safe.
pub struct Redacted<T>(pub T);

impl<T: Debug> Debug for Redacted<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if format!("{:?}", self.0).contains(['@', '?']) { f.write_str("<redacted>") } else { self.0.fmt(f) }
    }
}

/// Implements `Debug` for a struct, with the fields after `redacted` as [`Redacted`]. Every field must be listed.
macro_rules! impl_debug {
    ($name:ident, redacted: [$($secret:ident),*], plain: [$($field:ident),*]) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                let Self { $($secret,)* $($field,)* } = self;
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($secret), &$crate::redact::Redacted($secret)))*
                    $(.field(stringify!($field), $field))*
                    .finish()
            }
        }
    };
}
pub(crate) use impl_debug;
