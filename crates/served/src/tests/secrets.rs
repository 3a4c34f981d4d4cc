use std::process::Command;
use std::sync::mpsc;

use super::mock::{Mock, hasty, refuses, says, with_header};
use super::*;
use crate::Judge;

#[test]
fn secrets_reach_the_server_and_nothing_else() {
    for (credentials, authorization) in [("", "Bearer sk-SECRET/1"), ("ann:SECRET%402@", "Basic YW5uOlNFQ1JFVEAy")] {
        let mock = Mock::new(|asked| {
            let echo = format!("{:?} for {} (ann:SECRET@2, SECRET 3)", asked.authorization, asked.url);
            let echo = if echo.contains("Basic") { echo } else { echo.replace("SECRET@2", "") };
            refuses(if asked.index == 0 { 503 } else { 401 }, &echo)
        });
        let (sender, told) = mpsc::channel();
        let endpoint = hasty(&format!("http://{credentials}{}/v1?key=SECRET+3#m", mock.host()), "sk-SECRET/1\n")
            .on_retry(move |line| sender.send(line.to_owned()).unwrap());
        let served = Served::new(endpoint.clone(), Settings::default());
        let shown = [
            format!("{endpoint} {served:?} {:?}", Judge::new(endpoint.clone())),
            failure(endpoint.clone()),
            format!("{:?}", endpoint.check().unwrap_err()),
            told.try_recv().unwrap(),
        ]
        .concat();
        assert!(shown.contains("***") && !shown.contains("SECRET") && !shown.contains("YW5u"), "{shown}");
        let asked = mock.asked().remove(0);
        assert_eq!(asked.authorization.as_deref(), Some(authorization));
        assert_eq!(asked.url, "/v1/chat/completions?key=SECRET+3");
    }
}

#[test]
fn a_short_key_leaves_the_message_readable() {
    let mock = Mock::new(|_| refuses(401, "key x has expired"));
    assert!(failure(hasty(&format!("http://{}#m", mock.host()), "x")).contains("key *** has expired"));
}

#[test]
fn a_bad_address_or_key_is_refused_without_being_repeated() {
    for (text, key, cause) in [
        ("http://u:SECRET@a.test", "", "name is missing"),
        ("http://u:SECRET@a.test# ", "", "name is missing"),
        ("u:SECRET@a.test#m", "", "must start with http"),
        ("http://u:1#SECRET@a.test#m", "", "malformed"),
        ("http://u:SECRET@#m", "", "malformed"),
        ("http://a.test#m", "SECRET\nSECRET", "OPENAI_API_KEY"),
    ] {
        let error = Endpoint::with_key(text, key).unwrap_err();
        assert!(error.to_string().contains(cause) && !format!("{error} {error:?}").contains("SECRET"), "{error}");
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Mock::new(|_| says(BACK));
    let location = format!("Location: http://{}/v1/chat/completions", elsewhere.host());
    let mock = Mock::new(move |_| with_header(refuses(307, ""), &location));
    let message = failure(hasty(&format!("http://{}#m", mock.host()), "sk-secret"));
    assert!(message.contains(&elsewhere.host()) && elsewhere.asked().is_empty(), "{message}");
}

/// A process cannot safely change its own environment, so the test runs itself again in one that is set up.
#[test]
fn the_environment_gives_the_key_but_no_proxy_for_loopback() {
    if let Ok(text) = std::env::var("TAPWRIGHT_TEST_ENDPOINT") {
        return drop(act(Endpoint::parse(&text).unwrap(), Settings::default(), &turn()).unwrap());
    }
    let (mock, proxy) = (Mock::new(|_| says(BACK)), Mock::new(|_| says(BACK)));
    let output = Command::new(std::env::current_exe().unwrap())
        .arg("the_environment_gives_the_key")
        .env("TAPWRIGHT_TEST_ENDPOINT", format!("http://{}#m", mock.host()))
        .env("OPENAI_API_KEY", "sk-secret")
        .envs(["HTTP_PROXY", "http_proxy"].map(|name| (name, format!("http://{}", proxy.host()))))
        .envs(["NO_PROXY", "no_proxy"].map(|name| (name, "")))
        .output()
        .unwrap();
    assert!(output.status.success() && proxy.asked().is_empty(), "{output:?}");
    assert_eq!(mock.asked()[0].authorization.as_deref(), Some("Bearer sk-secret"));
}
