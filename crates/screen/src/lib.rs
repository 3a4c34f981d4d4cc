//! Reads Android UI dumps and prunes them to what an agent needs.
//!
//! ```
//! use tapwright_screen::{Dump, Flag, Format, Options};
//!
//! let dump = Dump::parse(
//!     r#"<hierarchy>
//!          <node class="android.widget.FrameLayout" bounds="[0,0][1000,2000]">
//!            <node class="android.widget.LinearLayout" clickable="true" bounds="[0,200][1000,400]">
//!              <node class="android.widget.TextView" text="Wi-Fi" bounds="[40,220][600,380]"/>
//!            </node>
//!          </node>
//!        </hierarchy>"#,
//! )?;
//! assert_eq!(dump.render(Format::Compact, &Options::default()), "[0,100,999,200] click: Wi-Fi\n");
//! assert!(dump.elements()[0].flags.has(Flag::Clickable));
//! # Ok::<(), tapwright_screen::Error>(())
//! ```
//!
//! Text goes through `input` (find the XML and mend it) into a `tree`. `survey` tells what each node is, `touch` what
//! lies on top of it, and `select` picks the elements. Each module of `format` prints one format, noting every node's
//! `fate` for `trace`. `hit_test` says where a touch must land.

mod dump;
mod element;
mod error;
mod extent;
mod fate;
mod format;
mod geometry;
mod hit_test;
mod input;
mod label;
mod select;
mod survey;
mod system_ui;
mod touch;
mod trace;
mod tree;
mod value;
mod warning;

pub use dump::Dump;
pub use element::{Element, Flag, Flags};
pub use error::{Error, Position};
pub use fate::{Fate, Reason, Step};
pub use format::{Format, Options, UnknownFormat};
pub use geometry::{InvalidSize, Rect, RelativeRect, Size};
pub use hit_test::HitTest;
pub use trace::{Stats, StepCount, Trace, TracedNode};
pub use warning::Warning;

/// The largest input that is read: 64 MB.
pub const MAX_BYTES: usize = 64 << 20;

/// The deepest nesting of nodes that is read.
pub const MAX_DEPTH: usize = 1000;
