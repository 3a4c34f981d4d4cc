//! An Android `res` folder as a settings app.

use std::path::Path;

use pollster::block_on;
use tapwright_agent::{Language, RunSettings, play};
use tapwright_sim::{DescribedApp, Expert, Noop, SimPhone, app_from_resources, is_needed_resource};
use toml::{Table, Value};

type Files = Vec<(String, String)>;

/// What a caller reads of `tests/res`.
fn sample(locale: Option<&str>) -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/res");
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries(&root).flat_map(|folder| entries(&folder)).map(|file| {
        let path = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (path, std::fs::read_to_string(file).unwrap())
    });
    files.filter(|(path, _)| is_needed_resource(path, locale)).collect()
}

fn screen(stem: &str, rows: &str) -> (String, String) {
    (format!("xml/{stem}.xml"), format!("<PreferenceScreen xmlns:a='a'>{rows}</PreferenceScreen>"))
}

fn values(folder: &str, resources: &str) -> (String, String) {
    (format!("{folder}/strings.xml"), format!("<resources>{resources}</resources>"))
}

fn switches(count: usize) -> String {
    (0..count).map(|number| format!("<SwitchPreference a:title='Channel {number}'/>")).collect()
}

fn settings(files: &[(String, String)], locale: Option<&str>) -> Value {
    app_from_resources("sample", files, locale).unwrap().parse::<Table>().unwrap()["settings"].clone()
}

fn error(files: &[(String, String)], locale: Option<&str>) -> String {
    app_from_resources("sample", files, locale).unwrap_err().to_string()
}

/// The tree in one line: `Page {…}`, `Heading […]`, `Choice (a/b)`, `Number 1-8` and `Other: kind`.
fn outline(items: &Value, language: &str) -> String {
    let label = |words: &Value| words.get(language).unwrap_or(&words["en"])[0].as_str().unwrap().to_owned();
    let line = |item: &Value| {
        let rest = if let Some(items) = item.get("items") {
            let inner = outline(items, language);
            if item["inline"].as_bool().unwrap() { format!(" [{inner}]") } else { format!(" {{{inner}}}") }
        } else if let Some(options) = item.get("options") {
            format!(" ({})", Vec::from_iter(options.as_array().unwrap().iter().map(label)).join("/"))
        } else if let Some(range) = item.get("range") {
            format!(" {}-{}", range[0], range[1])
        } else {
            format!(": {}", item.get("kind").and_then(Value::as_str).unwrap_or("text"))
        };
        label(&item["name"]) + &rest
    };
    Vec::from_iter(items.as_array().unwrap().iter().map(line)).join(", ")
}

fn english(files: &[(String, String)]) -> String {
    outline(&settings(files, None), "en")
}

#[test]
fn the_menus_keep_their_shape_and_their_words() {
    let file = app_from_resources("sample", &sample(None), None).unwrap();
    assert_eq!(DescribedApp::load("sample", &file).unwrap().name(), "Tidecast");
    assert!(file.contains("rearrange = false") && file.contains("Don't play long pauses") && !file.contains("%s"));
    assert_eq!(
        english(&sample(None)),
        "Playback {Skip silence: switch, Volume boost 1-8, Sleep timer {Bedtime: time, Shake to extend: switch}}, \
         Downloads {Use mobile data for {Episodes: switch, Images: switch}, Proxy server: text, Clear cache: button}, \
         Appearance [Theme (Light/Dark/Sepia), Show covers: switch], About: link"
    );
    assert_eq!(
        outline(&settings(&sample(None), None), "zh"),
        "播放 {跳过静音: switch, 音量增强 1-8, 睡眠定时器 {就寝时间: time, Shake to extend: switch}}, \
         下载 {使用移动数据 {单集: switch, 图片: switch}, 代理服务器: text, 清除缓存: button}, \
         外观 [主题 (浅色/深色/Sepia), 显示封面: switch], 关于: link"
    );
    for language in ["en", "zh"] {
        let german = outline(&settings(&sample(Some("de")), Some("de")), language);
        assert!(german.starts_with("Wiedergabe {Stille überspringen: switch") && german.contains("Downloads {Mobile"));
        assert!(german.contains("Cache leeren: button") && german.contains("Design (Hell/Dunkel/Sepia)"));
    }
}

#[test]
fn the_expert_solves_every_task_in_every_locale_and_doing_nothing_none() {
    for locale in [None, Some("de"), Some("zh-rCN")] {
        let app =
            DescribedApp::load("sample", &app_from_resources("sample", &sample(locale), locale).unwrap()).unwrap();
        assert_eq!(app.templates().count(), 8);
        for (template, seed) in app.templates().flat_map(|template| (0..20).map(move |seed| (template, seed))) {
            let task = template.task(seed).in_language(Language::ALL[seed as usize % 2]);
            let (mut phone, expert) = (SimPhone::new(0), Expert::new(&task).unwrap());
            let solved = block_on(play(&mut phone, &expert, &task, RunSettings::default())).unwrap();
            let idle = block_on(play(&mut phone, &Noop, &task, RunSettings::default())).unwrap();
            assert_eq!(
                (solved.success, idle.success),
                (Some(true), Some(false)),
                "{locale:?} {} {seed}",
                task.template
            );
        }
    }
}

#[test]
fn only_the_files_that_matter_are_needed() {
    for path in ["xml/a.xml", "xml-v26/a.xml", "values/a.xml", "values-zh-rCN/a.xml", "values-b+zh+Hans/a.xml"] {
        assert!(is_needed_resource(path, None), "{path}");
    }
    for path in ["layout/a.xml", "values-night/a.xml", "values-de-land/a.xml", "values/._a.xml", "xml/a.xml~", "a.xml"]
    {
        assert!(!is_needed_resource(path, None) && !is_needed_resource(path, Some("de")), "{path}");
    }
    assert!(!is_needed_resource("values-de/a.xml", None) && is_needed_resource("values-de/a.xml", Some("de")));
}

#[test]
fn a_locale_falls_back_as_on_a_phone() {
    let folders = ["", "-en-rGB", "-pt", "-pt-rPT", "-zh-rTW", "-es-rMX", "-es", "-sr", "-b+sr+Latn", "-iw", "-de-v26"];
    let files = folders.map(|it| values(&format!("values{it}"), &format!("<string name='t'>in{it}</string>")));
    let files = [&files[..], &[screen("main", "<SwitchPreference a:title='@string/t'/>")]].concat();
    for (locale, folder) in [
        ("en", ""),
        ("en-GB", "-en-rGB"),
        ("pt-rBR", "-pt"),
        ("pt_AO", "-pt-rPT"),
        ("es-AR", "-es-rMX"),
        ("zh-HK", "-zh-rTW"),
        ("sr", "-sr"),
        ("sr-Latn", "-b+sr+Latn"),
        ("he", "-iw"),
        ("DE", "-de-v26"),
    ] {
        assert_eq!(outline(&settings(&files, Some(locale)), "en"), format!("in{folder}: switch"), "{locale}");
    }
    // Traditional characters do not stand in for simplified ones.
    assert_eq!(outline(&settings(&files, None), "zh"), "in: switch");
    for locale in ["fr", "German", ""] {
        let expected = format!("the folder has no locale \"{locale}\"; it has de, en, zh-CN");
        assert_eq!(error(&sample(Some(locale)), Some(locale)), expected);
    }
}

#[test]
fn a_string_reads_as_on_a_phone() {
    for (written, shown) in [
        (r#""It's  on""#, "It's on"),
        (r#"Say \"hi\"\nor \u00e9\uD83D\uDE00"#, "Say \"hi\" or é😀"),
        ("\n  Two\n  lines\n", "Two lines"),
        ("<b>Bold</b> <x:g xmlns:x='x'>name</x:g>", "Bold name"),
        ("<![CDATA[<i>Slanted</i> <None>]]>", "Slanted <None>"),
        ("50% darker; a | b {} [c]", "50% darker; a | b {} [c]"),
        (r"\@home", "@home"),
        ("@string/other", "Other"),
    ] {
        let strings = format!("<string name='t'>{written}</string><string name='other'>Other</string>");
        let files = [values("values", &strings), screen("main", "<SwitchPreference a:title='@string/t'/>")];
        assert_eq!(english(&files), format!("{shown}: switch"));
    }
}

#[test]
fn what_only_the_code_could_show_is_left_out() {
    let strings = "<string name='count'>Keep %1$d days</string><string name='loop'>@string/loop</string>";
    let rows = "<SwitchPreference a:title='@string/count'/><SwitchPreference a:title='@string/loop'/>\
        <SwitchPreference a:title='@string/of_a_library'/><Preference a:title='Note' a:selectable='false'/>\
        <PreferenceCategory a:title='Empty'/><PreferenceCategory><CheckBoxPreference a:title='Sync'/></PreferenceCategory>\
        <ListPreference a:title='Folder'/><CheckBoxPreference a:title='Sync'/>\
        <x.SliderPreference a:title='Zoom' a:valueFrom='50' a:valueTo='300' a:order='-1'/>";
    let files = [values("values", strings), screen("main", rows), screen("unused", "")];
    assert_eq!(english(&files), "Zoom 50-300, Sync: switch, Folder: link");
}

#[test]
fn rows_open_their_screens_and_no_screen_is_lost() {
    let link = |title: &str, class: &str| format!("<Preference a:title='{title}' a:fragment='x.{class}'/>");
    let switch = |title: &str| format!("<SwitchPreference a:title='{title}'/>");
    let root = link("Mail", "MailFragment") + &link("Server", "WebAPIPreferencesFragment");
    let files = [
        screen("settings", &(root + "<Preference a:title='Tidy up' a:key='prefAutoDeleteScreen'/>")),
        screen("mail", &(link("Log", "LogFragment") + &link("Again", "MailFragment"))),
        screen("web_api_preferences", &link("Log", "LogFragment")),
        screen("mail_log", &switch("A")),
        screen("web_api_log", &switch("B")),
        screen("auto_deletion", &switch("C")),
        screen("preferences_home_widget", &switch("D")),
    ];
    assert_eq!(
        english(&files),
        "Mail {Log {A: switch}, Again: link}, Server {Log {B: switch}}, Tidy up {C: switch}, Home widget {D: switch}"
    );
}

#[test]
fn long_and_deep_menus_are_kept_whole() {
    let long = english(&[screen("main", &switches(450))]);
    assert_eq!((long.matches(": switch").count(), long.matches("More").count()), (450, 2));

    let nest = |rows, depth| format!("<PreferenceScreen a:title='Level {depth}'>{rows}</PreferenceScreen>");
    let deep = english(&[screen("main", &(0..30).fold(switches(1), nest))]);
    assert_eq!((deep.matches("Level").count(), deep.matches(": switch").count()), (30, 1));
}

#[test]
fn files_give_the_same_app_however_they_are_saved_or_ordered() {
    let saved = |(path, text): (String, String)| (path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let files = Vec::from_iter(sample(None).into_iter().rev().map(saved));
    assert_eq!(app_from_resources("a", &files, None).unwrap(), app_from_resources("a", &sample(None), None).unwrap());
}

#[test]
fn a_mistake_gets_its_file_its_line_and_its_cause() {
    let changed = |right: &str, wrong: &str| {
        Vec::from_iter(sample(None).into_iter().map(|(path, text)| (path, text.replace(right, wrong))))
    };
    let without = |folder: &str| Vec::from_iter(sample(None).into_iter().filter(|(path, _)| !path.starts_with(folder)));
    let deep = "<PreferenceScreen>".repeat(50_000) + &"</PreferenceScreen>".repeat(50_000);
    for (files, message) in [
        (changed("&amp;", "&"), "values/strings.xml: line 5: malformed entity reference"),
        (changed("</PreferenceCategory>", ""), "xml/root_preferences.xml: line 12: expected 'PreferenceCategory' tag"),
        (without("values"), "xml/playback_settings.xml: line 4: @string/skip_silence is not in values/"),
        (without("xml"), "there is no preference screen"),
        (vec![screen("main", "<Preference/>")], "no preference in xml/ has a title"),
        (vec![screen("main", &deep)], "xml/main.xml: line 1: preferences are nested over 64 deep"),
        (vec![screen("main", &switches(8001))], "the screens do not fit into one app: `items` has 80"),
    ] {
        let error = error(&files, None);
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_field_for_a_port_takes_any_port() {
    let field = |title| format!("<EditTextPreference a:title='{title}' a:inputType='number'/>");
    let files = [screen("mail", &[field("Server port"), field("Report limit")].concat())];
    let outline = outline(&settings(&files, None), "en");
    assert!(outline.contains("Server port 1-65535, Report limit 1-100"), "{outline}");
}
