//! adb's transport: packets on a link to a host, and the streams that share it.

mod link;
mod packet;
mod stream;

pub use link::{Link, Links};
pub use packet::{Kind, Packet, malformed};
pub use stream::Stream;
