//! Episodes through their file, whole and damaged.

use std::io::{Cursor, Read, Write};

use tapwright_agent::{
    Action, CauseKind, Cue, Decision, Ending, Episode, Findings, Observation, Rationale, Screenshot, Step, Task,
};
use tapwright_data::{EpisodeSummary, read_episode, write_episode};
use tapwright_screen::{Dump, MAX_BYTES, Rect, Size};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

fn screen(label: &str, has_image: bool) -> Observation {
    let xml = format!(
        r#"<hierarchy><node class="Button" text="{label}" clickable="true" bounds="[10,20][90,60]"/></hierarchy>"#
    );
    let image = Screenshot::from_rgb(Size { width: 2, height: 4 }, (0..24).collect()).filter(|_| has_image);
    let mut observation =
        Observation::new(Dump::parse(&xml).unwrap().with_screen(Size { width: 100, height: 200 }), image);
    observation.app = Some("Notes".to_owned());
    observation
}

fn episode() -> Episode {
    let step = |observation: Observation, action| {
        let mut decision = Decision::new("Because.", action, &observation.dump);
        decision.rationale = Some(Rationale { subject: "保存".to_owned(), cue: Cue::Named });
        decision.log_probability = -0.1;
        Step::new(observation, decision)
    };
    let steps = vec![
        step(screen("保存 &amp; close", true), Action::Tap { element: Rect::new(10, 20, 90, 60) }),
        step(screen("Saved", false), Action::Finish { message: Some("\"done\"\n".to_owned()) }),
    ];
    let mut episode = Episode::new("保存 the note", steps, screen("End", true));
    (episode.task, episode.success) = (Some(Task::new("notes.save", 1 << 49)), Some(true));
    (episode.apps, episode.played_by) = (vec!["Notes".to_owned()], Some("expert".to_owned()));
    episode.ended = Some(Ending::Finished);
    episode.steps[0].decision.no_effect = Some("nothing is there".to_owned());
    episode
}

/// The file of [`episode`], with each file in it renamed, changed or left out.
fn repacked(edit: impl Fn(String, Vec<u8>) -> Option<(String, Vec<u8>)>) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(write_episode(&episode()))).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let (mut file, mut bytes) = (old.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        if let Some((name, bytes)) = edit(file.name().to_owned(), bytes) {
            new.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
            new.write_all(&bytes).unwrap();
        }
    }
    new.finish().unwrap().into_inner()
}

fn with_index(from: &str, to: &str) -> Vec<u8> {
    let edit = |bytes| String::from_utf8(bytes).unwrap().replace(from, to).into_bytes();
    repacked(|name, bytes| Some((name.clone(), if name == "episode.json" { edit(bytes) } else { bytes })))
}

/// A dump holds its elements only once they have been asked for.
fn in_full(episode: &Episode) -> String {
    let screens = episode.steps.iter().map(|step| &step.observation).chain([&episode.end]);
    screens.for_each(|screen| _ = screen.dump.as_elements());
    format!("{episode:?}")
}

#[track_caller]
fn check_whole(bytes: &[u8]) {
    assert_eq!(in_full(&read_episode(bytes).unwrap()), in_full(&episode()));
}

#[track_caller]
fn check_refused(bytes: &[u8], cause: &str) {
    let error = read_episode(bytes).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn an_episode_comes_back_whole() {
    check_whole(&write_episode(&episode()));
    check_whole(&repacked(|name, bytes| Some((format!("my episode/{name}"), bytes))));
    check_whole(&with_index("{\n  \"format\"", "\u{feff}{\r\n  \"format\""));
}

#[test]
fn a_played_episode_that_never_finished_is_no_success_whatever_was_stored() {
    let mut episode = episode();
    (episode.ended, _) = (None, episode.steps.pop());
    let read = |episode: &Episode| read_episode(&write_episode(episode)).unwrap().success;
    assert_eq!(read(&episode), Some(false));
    episode.task = None;
    assert_eq!(read(&episode), Some(false));
    // As AndroidControl's are.
    episode.apps.clear();
    assert_eq!(read(&episode), Some(true));
}

#[test]
fn the_cause_and_the_changes_come_back_and_a_later_kind_of_cause_is_unknown() {
    let (mut episode, changes) = (episode(), vec!["Notes: note \"保存\" was deleted".to_owned()]);
    episode.set_score(0.0);
    episode.explain(Findings { unmet_goal: Some((CauseKind::Damage, "gone".to_owned())), changes, has_damage: true });
    assert_eq!(in_full(&read_episode(&write_episode(&episode)).unwrap()), in_full(&episode));
    let later = with_index("\"ended\"", "\"cause_kind\": \"other\", \"ended\"");
    assert_eq!(read_episode(&later).unwrap().cause_kind, Some(CauseKind::Unknown));
}

#[cfg(feature = "native")]
#[test]
fn giving_up_rightly_is_a_demonstration_as_it_stands() {
    use tapwright_data::dataset::{InstructionLevel, Member};

    let (mut episode, file) = (episode(), tempfile::NamedTempFile::new().unwrap());
    episode.steps[1].decision.action = Action::TakeOver { message: "There is no such note.".to_owned() };
    for (ended, steps) in [(Some(Ending::GaveUp), 2), (None, 0)] {
        episode.ended = ended;
        std::fs::write(&file, write_episode(&episode)).unwrap();
        let shown = Member::at(file.path().to_owned()).demonstration(InstructionLevel::High).unwrap();
        assert_eq!(shown.steps.len(), steps);
    }
}

fn scored(score: f32) -> Vec<u8> {
    let mut episode = episode();
    episode.set_score(score);
    write_episode(&episode)
}

#[test]
fn a_score_is_stored_only_when_it_is_partial() {
    for (score, is_stored) in [(0.0, false), (0.3, true), (1.0, false)] {
        let file = scored(score);
        let index =
            std::io::read_to_string(ZipArchive::new(Cursor::new(&file)).unwrap().by_name("episode.json").unwrap());
        assert_eq!(index.unwrap().contains("\"score\""), is_stored, "{score}");
        let episode = read_episode(&file).unwrap();
        assert_eq!((episode.score(), episode.success), (Some(score), Some(score == 1.0)));
        assert_eq!(EpisodeSummary::read(Cursor::new(&file)).unwrap().score(), Some(score));
    }
}

#[cfg(feature = "native")]
#[test]
fn a_data_set_has_a_mean_score_once_an_episode_has_partial_credit() {
    let folder = tempfile::tempdir().unwrap();
    let means = [1.0, 0.0, 0.5].map(|score| {
        std::fs::write(folder.path().join(format!("{score}.zip")), scored(score)).unwrap();
        tapwright_data::dataset::Dataset::open(folder.path()).unwrap().stats(&|_| ()).mean_score
    });
    assert_eq!(means, [None, None, Some(0.5)]);
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let whole = write_episode(&episode());
    check_refused(b"<hierarchy/>", "not an episode");
    check_refused(&whole[..whole.len() / 2], "cut off");
    check_refused(&with_index("\"version\": 1", "\"version\": 2"), "format version 2");
    check_refused(&with_index("\"width\": 100", "\"width\": 0"), "no size");
    check_refused(&repacked(|name, bytes| (name != "001.xml").then_some((name, bytes))), "001.xml");
    check_refused(
        &repacked(|name, bytes| Some((name.clone(), if name == "000.png" { vec![1] } else { bytes }))),
        "000.png",
    );
    let bomb =
        |name: String, bytes| Some((name.clone(), if name == "000.xml" { vec![b' '; MAX_BYTES + 1] } else { bytes }));
    check_refused(&repacked(bomb), "more than 64 MB");
}
