//! `getprop`.

use crate::Trouble;
use crate::call::{Call, Outcome};

pub fn getprop(arguments: &[&str], call: &mut Call) -> Outcome {
    let asks_for_build = arguments.first().is_none_or(|key| key.starts_with("ro.build."));
    let is_other = asks_for_build && call.machine.triggers(Trouble::OtherVersion);
    let (release, sdk, id) = if is_other { ("13", "33", "TW13.1") } else { ("14", "34", "TW14.1") };
    let fingerprint = format!("tapwright/tapwright/tapwright:{release}/{id}/1:user/release-keys");
    let is_physical =
        arguments.first().is_none_or(|key| *key == "ro.hardware") && call.machine.triggers(Trouble::Physical);
    let properties = [
        ("dev.bootcomplete", "1"),
        ("init.svc.bootanim", "stopped"),
        ("ro.build.fingerprint", &fingerprint),
        ("ro.build.id", id),
        ("ro.build.type", "user"),
        ("ro.build.version.release", release),
        ("ro.build.version.sdk", sdk),
        ("ro.hardware", if is_physical { "qcom" } else { "tapwright" }),
        ("ro.product.brand", "tapwright"),
        ("ro.product.device", "tapwright"),
        ("ro.product.locale", "en-US"),
        ("ro.product.manufacturer", "Tapwright"),
        ("ro.product.model", "Tapwright Sim"),
        ("ro.product.name", "tapwright"),
        ("sys.boot_completed", "1"),
    ];
    match arguments {
        [] => properties.iter().for_each(|(key, value)| call.say(format_args!("[{key}]: [{value}]"))),
        [wanted, default @ ..] => {
            let value = properties.iter().find(|(key, _)| key == wanted).map(|(_, value)| value);
            call.say(value.or(default.first()).unwrap_or(&""));
        }
    }
    Ok(())
}
