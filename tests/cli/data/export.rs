//! `data export`.

use serde_json::{Value, json};

use super::{Desk, traces};

fn samples(desk: &Desk, file: &str) -> Vec<Value> {
    serde_json::from_slice(&desk.read(file)).unwrap()
}

fn texts(sample: &Value) -> Vec<&str> {
    sample["messages"].as_array().unwrap().iter().map(|message| message["content"].as_str().unwrap()).collect()
}

/// In `lf`: AndroidControl under the name of each profile, and a trace as `reasoned`.
fn exported() -> Desk {
    let desk = Desk::with_android_control();
    for profile in ["general", "mobilerl", "autoglm"] {
        let run =
            desk.run(&format!("data export ac --to llamafactory --profile {profile} --name {profile} --out lf --json"));
        let counts =
            [("", 12), ("_low", 9), ("_validation", 2), ("_low_validation", 1), ("_test", 3), ("_low_test", 2)];
        let expected = Value::from_iter(counts.map(|(part, count)| (format!("{profile}{part}"), count)));
        assert_eq!(run.expect(0, &[]).json()["datasets"], expected);
    }
    traces::save(&desk, "logs/task", &traces::mobilerl(&desk, "logs/task"));
    desk.run("data import logs --from mobilerl --out reasoned").expect(0, &[]);
    desk.run("data export reasoned --to llamafactory --reasoning --out lf").expect(0, &["3 step(s) without reasoning"]);
    desk.run("data export reasoned --to llamafactory --text-only --name words --out lf").expect(0, &[]);
    desk
}

#[test]
fn every_profile_gives_sharegpt_whose_markers_match_its_pictures() {
    let desk = exported();
    let info: Value = serde_json::from_slice(&desk.read("lf/dataset_info.json")).unwrap();
    assert_eq!(info.as_object().unwrap().len(), 20);
    for entry in info.as_object().unwrap().values() {
        for sample in samples(&desk, &format!("lf/{}", entry["file_name"].as_str().unwrap())) {
            let images = sample["images"].as_array().cloned().unwrap_or_default();
            assert_eq!(texts(&sample).concat().matches("<image>").count(), images.len(), "{sample}");
            assert!(
                images
                    .iter()
                    .all(|image| desk.read(&format!("lf/{}", image.as_str().unwrap())).starts_with(b"\x89PNG"))
            );
            let roles =
                Vec::from_iter(sample["messages"].as_array().unwrap().iter().map(|it| it["role"].as_str().unwrap()));
            assert!(
                roles[0] == "system" && roles[1..].chunks(2).all(|pair| pair == ["user", "assistant"]),
                "{roles:?}"
            );
        }
    }

    let answer =
        |file: &str, at: usize| texts(&samples(&desk, &format!("lf/{file}.json"))[at]).pop().unwrap().to_owned();
    assert_eq!(
        answer("general", 1),
        "<think>\n\n</think>\n<answer>\ndo(action=\"Tap\", element=[37,50,962,108])\n</answer>"
    );
    assert_eq!(answer("autoglm", 1), "<think></think><answer>do(action=\"Tap\", element=[500,79])</answer>");
    assert!(answer("mobilerl", 6).contains("finish()"));
    assert!(answer("reasoned", 1).starts_with("<think>\nThe row is there.\n</think>"));
    assert!(!String::from_utf8(desk.read("lf/words.json")).unwrap().contains("Settings has it"));
    let (high, low) = (&samples(&desk, "lf/mobilerl.json")[2], &samples(&desk, "lf/mobilerl_low.json")[2]);
    assert_eq!((texts(high).len(), high["images"].as_array().unwrap().len(), texts(low).len()), (7, 2, 3));
    assert!(texts(low)[1].starts_with("<image>Type red shoes\n"), "{low}");

    desk.run("data export reasoned --to llamafactory --out lf").expect(1, &["reasoned.json exists", "--overwrite"]);
    desk.run("data export ac --to llamafactory --reasoning --out lf").expect(1, &["no step is left"]);
    desk.run("data export reasoned --to llamafactory --name general --overwrite --out lf").expect(0, &[]);
    let info = String::from_utf8(desk.read("lf/dataset_info.json")).unwrap();
    assert!(
        info.contains("general.json") && !info.contains("general_low") && !desk.path("lf/general_low.json").exists()
    );
    desk.write("own/dataset_info.json", r#"{"ac": {"hf_hub_url": "ana/ac"}}"#);
    desk.run("data export ac --to llamafactory --out own").expect(1, &["has a data set ac", "--overwrite"]);
    desk.run("data export ac --to llamafactory --name ../x --out lf").expect(2, &["--name takes"]);
}

#[test]
#[ignore = "needs LLaMA-Factory"]
fn llamafactory_s_own_loader_learns_each_answer_and_finds_each_picture() {
    let (desk, names) = (exported(), ["general", "mobilerl", "mobilerl_low", "autoglm_test", "reasoned", "words"]);
    let loaded = desk.python("LLAMAFACTORY_PYTHON", &format!("llamafactory_loader.py lf {}", names.join(" ")));
    let loaded: Value = serde_json::from_str(loaded.lines().last().unwrap()).unwrap();
    for name in names {
        let expected = samples(&desk, &format!("lf/{name}.json")).into_iter().map(|sample| {
            let learnt = format!("{}<|im_end|>\n", texts(&sample).pop().unwrap());
            json!({"learnt": learnt, "pictures": sample["images"].as_array().map_or(0, Vec::len)})
        });
        assert_eq!(loaded[name], Value::from_iter(expected), "{name}");
    }
}
