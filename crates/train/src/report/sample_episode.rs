//! A sample episode, small enough to keep in a checkpoint and to show in a report.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, Step};

const MAX_FRAMES: usize = 14;
const IMAGE_SIDE: u32 = 400;

#[derive(Serialize, Deserialize)]
pub struct SampleEpisode {
    instruction: String,
    success: bool,
    length: usize,
    frames: Vec<Frame>,
}

#[derive(Serialize, Deserialize)]
struct Frame {
    /// A PNG file in Base64.
    #[serde(rename = "picture")]
    screenshot: Option<String>,
    reply: String,
    /// Where the action touches, in percent of the screen: left, top, width, height.
    #[serde(rename = "mark")]
    touch_box: Option<[f32; 4]>,
}

impl SampleEpisode {
    pub fn new(episode: &Episode) -> Self {
        Self {
            instruction: episode.instruction.clone(),
            success: episode.success == Some(true),
            length: episode.steps.len(),
            frames: episode.steps.iter().take(MAX_FRAMES).map(Frame::new).collect(),
        }
    }

    pub fn html(&self) -> Markup {
        html! {
            h3 { (self.instruction) }
            p { (if self.success { "Succeeded" } else { "Failed" }) " at step " (self.length) "." }
            ol.story tabindex="0" {
                @for Frame { screenshot, reply, touch_box } in &self.frames {
                    li {
                        @if let Some(screenshot) = screenshot {
                            div.screen {
                                img alt="The screen before the step" src={ "data:image/png;base64," (screenshot) };
                                @if let Some([left, top, width, height]) = touch_box {
                                    i style=(format!("left:{left:.1}%;top:{top:.1}%;width:{width:.1}%;height:{height:.1}%")) {}
                                }
                            }
                        }
                        p { (reply) }
                    }
                }
            }
        }
    }
}

impl Frame {
    fn new(Step { observation, decision, .. }: &Step) -> Self {
        let screen = observation.dump.screen();
        let percent = |pixels: i32, side: u32| 100.0 * pixels as f32 / side.max(1) as f32;
        let touch_box = decision.action.area().map(|area| {
            let [left, width] = [area.left, area.width()].map(|pixels| percent(pixels, screen.width));
            let [top, height] = [area.top, area.height()].map(|pixels| percent(pixels, screen.height));
            [left, top, width, height]
        });
        let screenshot = observation.screenshot.as_ref().map(|it| it.downscaled(IMAGE_SIDE));
        let tags = ["<think>", "</think>", "<answer>", "</answer>"];
        let reply: Vec<&str> = decision.reply.lines().filter(|line| !tags.contains(line)).collect();
        Self {
            screenshot: screenshot.map(|it| BASE64_STANDARD.encode(it.to_png())),
            reply: reply.join("\n"),
            touch_box,
        }
    }
}
