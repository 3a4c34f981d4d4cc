//! The described apps' dumps beside real ones. With `--nocapture` it prints the figures.

use std::fs;
use std::path::Path;

use pollster::block_on;
use roxmltree::{Document, Node};
use tapwright_agent::{RunSettings, play};
use tapwright_sim::{Expert, Seeds, SimPhone, Split};

/// The median nodes and depth of a dump, the median and the mean length of a label, and the percentage of controls
/// that have no label in them.
fn figures(dumps: &[String]) -> [f64; 5] {
    let (mut nodes, mut depths, mut labels, mut unlabelled) = <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
    let lengths =
        |node: Node| ["text", "content-desc"].map(|key| node.attribute(key).map_or(0, |it| it.chars().count()));
    for document in dumps.iter().filter_map(|xml| Document::parse(xml).ok()) {
        let all = Vec::from_iter(document.descendants().filter(|node| node.has_attribute("bounds")));
        nodes.push(all.len());
        depths.extend(all.iter().map(|node| node.ancestors().filter(|it| it.has_attribute("bounds")).count()).max());
        labels.extend(all.iter().copied().flat_map(lengths).filter(|&length| length > 0));
        let controls = all.iter().filter(|node| node.attribute("clickable") == Some("true"));
        unlabelled.extend(controls.map(|node| 100 * usize::from(node.descendants().all(|it| lengths(it) == [0, 0]))));
    }
    let mean = |all: &[usize]| all.iter().sum::<usize>() as f64 / all.len() as f64;
    let median = |mut all: Vec<usize>| {
        all.sort_unstable();
        all[all.len() / 2] as f64
    };
    [median(nodes), median(depths), median(labels.clone()), mean(&labels), mean(&unlabelled)]
}

#[test]
#[ignore = "needs ../shared"]
fn dumps_are_shaped_like_the_real_ones_from_shared() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let index = fs::read_to_string(shared.join("expected/INDEX.tsv")).unwrap();
    let read = |line: &str| fs::read_to_string(shared.join("dumps").join(line.split('\t').next()?)).ok();
    let real = figures(&Vec::from_iter(index.lines().skip(1).filter_map(read)));

    let dumps = Split::Described.tasks(Seeds::Validation, 0).take(600).flat_map(|task| {
        let episode =
            block_on(play(&mut SimPhone::new(0), &Expert::new(&task).unwrap(), &task, RunSettings::default()));
        episode.unwrap().steps.into_iter().map(|step| step.observation.dump.xml().to_owned())
    });
    let own = figures(&Vec::from_iter(dumps));
    println!("real {real:.1?}\nsimulated {own:.1?}");
    assert!(own.iter().zip(real).all(|(own, real)| (0.66..1.5).contains(&(own / real))), "{own:.1?} beside {real:.1?}");
}
