//! Pretrained models: the tiny random ones of `tests/vlm`, and under `--full` the real SmolVLM.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, finish, repository, tapwright_in};

const SCREEN: &str = "--dump settings.xml --screenshot settings.png --task Wi-Fi --json";
const SMOLVLM: &str = "hf:HuggingFaceTB/SmolVLM-256M-Instruct";

/// All three stages in a few seconds.
const TINY: &str = r#"
[model]
system_prompt = "Use the phone."
max_pixels = 4000
max_thought_tokens = 60
[lora]
rank = 4
[tasks]
templates = ["launcher.open"]
demonstrated = 1.0
episodes_per_template = 8
[run]
validation_episodes = 2
[sft]
epochs = 12
batch = 4
learning_rate = 1e-2
[reason]
epochs = 1
rounds = 1
[rl]
iterations = 2
groups = 2
group_size = 4
max_steps = 2
"#;

/// A folder with copies of the models and of a screen.
fn workshop() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["smolvlm", "smolvlm-adapter", "qwen", "qwen-adapter"] {
        copy(&repository().join("tests/vlm").join(name), &folder.path().join(name));
    }
    copy(&repository().join("www/public/samples"), folder.path());
    fs::write(folder.path().join("tiny.toml"), TINY).unwrap();
    folder
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in from.read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

fn run(folder: &TempDir, line: &str) -> Run {
    tapwright_in(folder.path(), &Vec::from_iter(line.split(' ')), b"")
}

fn act(folder: &TempDir, policy: &str) -> Run {
    run(folder, &format!("act {SCREEN} --policy {policy}"))
}

#[track_caller]
fn printed(run: Run) -> Value {
    serde_json::from_str(&run.expect(0, &[]).stdout).unwrap()
}

fn edit(folder: &TempDir, file: &str, change: impl FnOnce(&mut Value)) {
    let path = folder.path().join(file);
    let mut content = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(&mut content);
    fs::write(path, content.to_string()).unwrap();
}

#[track_caller]
fn assert_acts_alike(one: &Value, other: &Value) {
    assert_eq!(one["reply"], other["reply"]);
    let [one, other] = [one, other].map(|it| it["log_probability"].as_f64().unwrap());
    assert!((one - other).abs() < 1e-2, "{one} is not {other}");
}

#[track_caller]
fn assert_agrees_with_transformers(folder: &TempDir, policy: &str) {
    let line = format!("bench vlm --rounds 1 {SCREEN} --policy {policy} --python");
    let python = std::env::var("PYTHON").unwrap();
    let report = tapwright_in(folder.path(), &Vec::from_iter(line.split(' ').chain([&*python])), b"");
    assert_eq!(report.code, 0, "{policy}: {}{}", report.stdout, report.stderr);
    let agreement = &printed(report)["agreement"];
    assert!(agreement["same_reply"] == true && agreement["logit_difference"].as_f64().unwrap() < 1e-3, "{agreement}");
}

#[test]
#[ignore = "needs PYTHON to be a Python with transformers and peft"]
fn tiny_models_and_the_adapters_of_peft_agree_with_transformers() {
    let folder = workshop();
    for policy in ["smolvlm", "smolvlm --adapter smolvlm-adapter --max-pixels 3100", "qwen --adapter qwen-adapter"] {
        assert_agrees_with_transformers(&folder, policy);
    }
}

#[test]
#[ignore = "needs PYTHON to be a Python with transformers and peft"]
fn trained_adapters_and_merged_weights_agree_with_transformers() {
    let folder = workshop();
    for model in ["smolvlm", "qwen"] {
        run(&folder, &format!("train sft --config tiny.toml --policy {model} --out {model}-run")).expect(0, &[]);
        run(&folder, &format!("merge {model}-run --out {model}-merged")).expect(0, &[]);
        assert_agrees_with_transformers(&folder, &format!("{model}-run"));
        assert_agrees_with_transformers(&folder, &format!("{model}-merged"));
    }
}

#[test]
#[ignore = "needs PYTHON, and downloads 520 MB"]
fn the_real_smolvlm_is_that_of_transformers_in_one_tile_and_in_several() {
    let folder = workshop();
    assert_agrees_with_transformers(&folder, SMOLVLM);
    assert_agrees_with_transformers(&folder, &format!("{SMOLVLM} --max-pixels 800000"));
}

#[test]
fn all_three_stages_train_an_adapter_that_finds_its_model_and_keeps_its_settings() {
    let folder = workshop();
    let said = ["round 0 (the teacher): kept", "AdaGRPO has changed nothing"];
    run(&folder, "train --config tiny.toml --policy smolvlm --out run").expect(0, &said);
    let metrics = fs::read_to_string(folder.path().join("run/metrics.jsonl")).unwrap();
    let records: Vec<Value> = metrics.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let of_sft = records.iter().filter(|it| it["stage"] == "sft" && it["event"] == "held_out");
    let losses: Vec<f64> = of_sft.filter_map(|it| it["action_loss"].as_f64()).collect();
    assert!(losses[losses.len() - 1] < 0.8 * losses[0], "{losses:?}");
    assert_eq!(records.iter().filter(|it| it["event"] == "iteration").count(), 2);

    let trained = printed(act(&folder, "run"));
    assert_eq!(trained, printed(act(&folder, "smolvlm --adapter run --max-pixels 4000")));
    assert_ne!(trained, printed(act(&folder, "run --max-pixels 500000")));
    run(&folder, "train --out run --resume").expect(0, &["Done"]);
    assert_eq!(trained, printed(act(&folder, "run")));

    fs::rename(folder.path().join("smolvlm"), folder.path().join("moved")).unwrap();
    act(&folder, "run").expect(1, &["is not there", "--adapter"]);
    assert_eq!(trained, printed(act(&folder, "moved --adapter run")));
    run(&folder, "train --out run --resume").expect(1, &["set `start` in"]);
    let settings = folder.path().join("run/settings.toml");
    fs::write(&settings, fs::read_to_string(&settings).unwrap().replace("/smolvlm", "/moved")).unwrap();
    run(&folder, "train --out run --resume").expect(0, &["Done"]);
    let line = "train sft --config tiny.toml --set sft.epochs=1 --policy moved --adapter run --out again";
    run(&folder, line).expect(0, &["keeps its own"]);
    assert_ne!(trained, printed(act(&folder, "again")));
}

#[test]
fn merged_weights_act_as_the_model_with_its_adapter() {
    let folder = workshop();
    for model in ["smolvlm", "qwen"] {
        let merge = format!("merge {model}-adapter --policy {model} --out {model}-merged --f32");
        run(&folder, &merge).expect(0, &[]);
        let adapted = printed(act(&folder, &format!("{model} --adapter {model}-adapter")));
        assert_acts_alike(&printed(act(&folder, &format!("{model}-merged"))), &adapted);
        assert_ne!(printed(act(&folder, model))["reply"], adapted["reply"]);
        run(&folder, &merge).expect(1, &["not an empty folder"]);
    }
    run(&folder, "merge qwen-adapter --policy smolvlm --out wrong").expect(1, &["does not fit this model"]);
    assert!(!folder.path().join("wrong").exists());
}

#[test]
fn qwen_counts_in_its_picture_s_pixels_unless_it_was_trained_otherwise() {
    let folder = workshop();
    let acts_in = |policy: &str, expected: &str| {
        let decide = |flag: &str| printed(act(&folder, &format!("{policy} --max-thought-tokens 2{flag}")));
        let usual = decide("");
        for space in ["thousandths", "image-pixels", "screen-pixels"] {
            assert_eq!(decide(&format!(" --coordinates {space}")) == usual, space == expected, "{policy} in {space}");
        }
    };
    acts_in("qwen", "image-pixels");
    acts_in("qwen --profile mobilerl", "thousandths");
    acts_in("qwen --adapter qwen-adapter", "thousandths");

    let line =
        "train sft --config tiny.toml --set sft.epochs=1 --set run.validation_episodes=0 --policy qwen --out run";
    run(&folder, line).expect(0, &[]);
    acts_in("run", "image-pixels");
    // As the first release stored it.
    edit(&folder, "run/tapwright.json", |file| {
        file["settings"].as_object_mut().unwrap().remove("coordinates").unwrap();
        file["version"] = json!(1);
    });
    acts_in("run", "thousandths");
    fs::copy(repository().join("tests/stored/2/tapwright.json"), folder.path().join("run/tapwright.json")).unwrap();
    acts_in("run", "screen-pixels");

    let inherited: toml::Table =
        run(&folder, "train --policy run --print-config").expect(0, &[]).stdout.parse().unwrap();
    assert_eq!(inherited["model"]["coordinates"].as_str(), Some("screen-pixels"));
    assert_eq!(
        [&inherited["model"]["max_thought_tokens"], &inherited["lora"]["rank"]].map(toml::Value::as_integer),
        [Some(8), Some(4)]
    );
}

#[test]
fn a_model_keeps_the_form_of_the_published_profile_that_it_was_trained_in() {
    let folder = workshop();
    for (profile, mark) in [("uitars", "\nAction: "), ("guiowl", "\n<tool_call>\n{")] {
        let brief = "--set sft.epochs=1 --set run.validation_episodes=0";
        let line = format!("train sft --config tiny.toml {brief} --set model.profile={profile} --policy qwen");
        run(&folder, &format!("{line} --out {profile}")).expect(0, &[]);
        let decision = printed(act(&folder, profile));
        assert!(decision["reply"].as_str().unwrap().contains(mark), "{decision}");
    }
}

#[test]
fn a_merge_does_not_round_a_small_change_away() {
    let folder = workshop();
    edit(&folder, "smolvlm-adapter/adapter_config.json", |config| config["lora_alpha"] = json!(1e-4));
    run(&folder, "merge smolvlm-adapter --policy smolvlm --out small").expect(0, &["writing 32-bit floats"]);
    edit(&folder, "smolvlm-adapter/adapter_config.json", |config| config["lora_alpha"] = json!(4));
    run(&folder, "merge smolvlm-adapter --policy smolvlm --out large").expect(0, &[]);
    let is_f32 =
        |name: &str| fs::read_to_string(folder.path().join(name).join("config.json")).unwrap().contains("float32");
    assert_eq!(["small", "large"].map(is_f32), [true, false]);
}

#[test]
fn files_that_contradict_each_other_are_refused() {
    let (processor, adapter) = ("processor_config.json", "adapter_config.json");
    let others = fs::read(repository().join("tests/vlm/smolvlm").join(processor)).unwrap();
    for (model, file, place, value, cause) in [
        ("qwen", processor, "", serde_json::from_slice(&others).unwrap(), "Idefics3ImageProcessor does not go with"),
        ("qwen", processor, "/image_processor/patch_size", json!(16), "its patch_size is 16"),
        ("qwen", processor, "/image_processor/do_normalize", json!(false), "do_normalize = false"),
        ("qwen", "config.json", "/vision_config/depth", json!(2), "more layers than the 2"),
        ("qwen", "config.json", "/image_token_id", json!(5), "tokenizer.json is another model's"),
        ("smolvlm", processor, "/image_processor/max_image_size/longest_edge", json!(64), "max_image_size is 64"),
        ("smolvlm", processor, "/image_seq_len", json!(81), "image_seq_len is 81"),
        ("smolvlm", "config.json", "/vision_config/num_hidden_layers", json!(1), "more layers than the 1"),
        ("smolvlm", adapter, "/target_modules", json!(["q_proj", "v_proj"]), "down_proj, which target_modules"),
        ("smolvlm", adapter, "/target_modules", json!("(?!.*vision).*_proj"), "changes model.vision_model"),
        ("smolvlm", adapter, "/target_modules", json!(".*_proj"), "lacks model.text_model"),
        ("smolvlm", adapter, "/exclude_modules", json!(["q_proj"]), "q_proj, which target_modules"),
        ("smolvlm", adapter, "/layers_to_transform", json!([0]), "layers.1."),
        ("smolvlm", adapter, "/init_lora_weights", json!("pissa_niter_4"), "init_lora_weights"),
    ] {
        let (folder, owner) = (workshop(), if file == adapter { format!("{model}-adapter") } else { model.to_owned() });
        edit(&folder, &format!("{owner}/{file}"), |content| *content.pointer_mut(place).unwrap() = value);
        act(&folder, &format!("{model} --adapter {model}-adapter")).expect(1, &[cause]);
    }
}

/// The layout of Qwen2.5-VL-7B-Instruct's own files.
#[test]
fn files_of_transformers_4_give_the_same_model() {
    let folder = workshop();
    let (before, path) = (printed(act(&folder, "qwen")), |name| folder.path().join("qwen").join(name));
    edit(&folder, "qwen/config.json", |config| {
        let (config, rope) = (config.as_object_mut().unwrap(), json!({ "type": "mrope", "mrope_section": [1, 2, 3] }));
        let text = config.remove("text_config").unwrap();
        let keys = text.as_object().unwrap().clone().into_iter();
        config.extend(keys.filter(|(key, _)| !["model_type", "rope_parameters"].contains(&key.as_str())));
        config.extend([("rope_theta".into(), json!(1000.0)), ("rope_scaling".into(), rope)]);
    });
    edit(&folder, "qwen/processor_config.json", |all| {
        let (mean, spread) = (&all["image_processor"]["image_mean"], &all["image_processor"]["image_std"]);
        *all = json!({ "min_pixels": 3136, "max_pixels": 70560, "image_mean": mean, "image_std": spread });
    });
    fs::rename(path("processor_config.json"), path("preprocessor_config.json")).unwrap();
    let template = json!({ "chat_template": fs::read_to_string(path("chat_template.jinja")).unwrap() });
    fs::write(path("chat_template.json"), format!("\u{feff}{template}\r\n")).unwrap();
    fs::remove_file(path("chat_template.jinja")).unwrap();
    assert_eq!(printed(act(&folder, "qwen")), before);
}

#[test]
fn what_cannot_be_loaded_is_refused_with_its_cause() {
    let folder = workshop();
    act(&folder, "smolvlm --adapter qwen-adapter").expect(1, &["qwen-adapter: ", "does not fit", "for another model"]);
    act(&folder, "smolvlm/model.safetensors").expect(1, &["give the model's whole folder"]);
    run(&folder, "bench vlm --policy smolvlm --python nowhere").expect(1, &["cannot start nowhere"]);
    edit(&folder, "smolvlm-adapter/adapter_config.json", |config| config["lora_alpha"] = json!("8"));
    act(&folder, "smolvlm --adapter smolvlm-adapter").expect(1, &["lora_alpha: invalid type"]);
    act(&folder, "nano --int8").expect(2, &["need a pretrained model"]);
    edit(&folder, "qwen-adapter/adapter_config.json", |config| config["use_dora"] = json!(true));
    act(&folder, "qwen --adapter qwen-adapter").expect(1, &["use_dora", "not supported"]);

    edit(&folder, "qwen/config.json", |config| config["text_config"]["num_hidden_layers"] = json!(1));
    act(&folder, "qwen").expect(1, &["has more layers than the 1 that config.json says"]);
    fs::remove_file(folder.path().join("qwen/model-00002-of-00002.safetensors")).unwrap();
    act(&folder, "qwen").expect(1, &["model-00002-of-00002.safetensors is missing, one of 2 shards"]);
    run(&folder, "train --policy qwen --out run").expect(1, &["is missing"]);
    assert!(!folder.path().join("run").exists());
    edit(&folder, "qwen/config.json", |config| config["model_type"] = json!("glm4v"));
    act(&folder, "qwen").expect(1, &["glm4v", "openai:URL#MODEL"]);

    let weights = fs::File::options().write(true).open(folder.path().join("smolvlm/model.safetensors")).unwrap();
    weights.set_len(100_000).unwrap();
    act(&folder, "smolvlm").expect(1, &["model.safetensors is damaged", "100000 bytes"]);
    // The file system stores none of these zeros.
    weights.set_len(8 << 40).unwrap();
    act(&folder, "smolvlm").expect(1, &["too little memory", "--int8"]);
}

#[test]
fn a_prompt_that_is_cut_says_so() {
    let folder = workshop();
    fs::write(folder.path().join("short.txt"), "Use the phone.").unwrap();
    let within = |limit| act(&folder, &format!("smolvlm --system-prompt short.txt --max-prompt-tokens {limit}"));
    assert_eq!(within(4000).expect(0, &[]).stderr, "");
    let cut = printed(within(200).expect(0, &["warning", "leaves out the screen's list after its first"]));
    assert_eq!(cut["warnings"].as_array().unwrap().len(), 1);
    within(20).expect(1, &["limit of 20 tokens"]);

    let steps =
        "bench steps --steps 6 --policy smolvlm --system-prompt short.txt --max-pixels 1 --max-prompt-tokens 350";
    assert_eq!(run(&folder, steps).expect(0, &[]).stderr.matches("the screen's list").count(), 1);
    fs::write(folder.path().join("short.txt"), "\u{feff}Use the phone.\r\n\r\n").unwrap();
    assert_eq!(printed(within(200)), cut);
}

#[test]
fn a_name_on_the_hub_is_found_in_the_standard_cache() {
    let folder = workshop();
    let (cached, commit) = (folder.path().join("hub/models--tiny--smolvlm"), "5eed".repeat(10));
    copy(&folder.path().join("smolvlm"), &cached.join("snapshots").join(&commit));
    fs::create_dir(cached.join("refs")).unwrap();
    fs::write(cached.join("refs/main"), commit).unwrap();
    let offline = |name: &str| {
        let mut command = command(folder.path(), &["act", "--policy", name]);
        command.args(SCREEN.split(' ')).env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", folder.path().join("hub"));
        finish(command.spawn().unwrap(), b"")
    };
    assert_eq!(printed(offline("hf:tiny/smolvlm")), printed(act(&folder, "smolvlm")));
    offline("hf:tiny/other").expect(1, &["hf:tiny/other is not in the cache"]);
    offline("hf:smolvlm").expect(1, &["hf:OWNER/NAME"]);
    assert_eq!(printed(act(&folder, "hub/models--tiny--smolvlm")), printed(act(&folder, "smolvlm")));
}

#[test]
fn a_name_that_the_hub_refuses_is_not_taken_for_a_fault_of_the_network() {
    let (folder, hub) = (workshop(), tiny_http::Server::http("127.0.0.1:0").unwrap());
    for status in [401, 404] {
        let mut command = command(folder.path(), &["act", "--policy", "hf:tiny/typo"]);
        command.args(SCREEN.split(' ')).env("HF_ENDPOINT", format!("http://{}", hub.server_addr()));
        let child = command.env_remove("HF_HUB_OFFLINE").env("HF_HOME", folder.path()).spawn().unwrap();
        let request = hub.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
        request.respond(tiny_http::Response::empty(status)).unwrap();
        finish(child, b"").expect(1, &["check its name", "HF_TOKEN"]);
    }
}

#[test]
fn steps_are_counted_against_the_expert() {
    let folder = workshop();
    let count =
        |policy| printed(run(&folder, &format!("bench steps --validation --steps 12 --json --policy {policy}")));
    let (untrained, trained) = (count("smolvlm"), count("nano"));
    assert_eq!([&untrained["steps"], &untrained["unreadable"]], [12, 0]);
    assert!(untrained["right"].as_u64() < Some(3) && trained["right"].as_u64() > Some(6), "{untrained} {trained}");
}
