//! A sample episode, small enough to keep in a checkpoint and to show in a report.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use tapwright_agent::{Episode, Step};

use super::shortened;

const MAX_FRAMES: usize = 14;
const IMAGE_SIDE: u32 = 400;

/// Some of an episode's steps, as small pictures.
#[derive(Serialize, Deserialize)]
pub struct SampleEpisode {
    instruction: String,
    success: bool,
    length: usize,
    frames: Vec<Frame>,
}

#[derive(Serialize, Deserialize)]
struct Frame {
    /// From 1. An earlier release's checkpoint has none.
    number: Option<usize>,
    /// A PNG file in Base64.
    #[serde(rename = "picture")]
    screenshot: Option<String>,
    reply: String,
    /// Where the action touches, in percent of the screen: left, top, width, height.
    #[serde(rename = "mark")]
    touch_box: Option<[f32; 4]>,
}

impl SampleEpisode {
    /// Of a long episode, it keeps the first steps and the last.
    pub fn new(episode: &Episode) -> Self {
        let length = episode.steps.len();
        let is_kept = |(index, _): &(usize, _)| *index < MAX_FRAMES / 2 || index + MAX_FRAMES / 2 >= length;
        Self {
            instruction: episode.instruction.clone(),
            success: episode.success == Some(true),
            length,
            frames: episode.steps.iter().enumerate().filter(is_kept).map(Frame::new).collect(),
        }
    }

    /// The task, the verdict and the steps.
    pub fn html(&self) -> Markup {
        html! {
            h3 { (self.instruction) }
            p { (if self.success { "Succeeded" } else { "Failed" }) " at step " (self.length) "." }
            (self.steps())
        }
    }

    pub(super) fn steps(&self) -> Markup {
        html! {
            ol.story tabindex="0" {
                @for Frame { number, screenshot, reply, touch_box } in &self.frames {
                    li {
                        @if let Some(screenshot) = screenshot {
                            div.screen {
                                img alt="The screen before the step" src={ "data:image/png;base64," (screenshot) };
                                @if let Some([left, top, width, height]) = touch_box {
                                    i style=(format!("left:{left:.1}%;top:{top:.1}%;width:{width:.1}%;height:{height:.1}%")) {}
                                }
                            }
                        }
                        @if let Some(number) = number { b { "Step " (number) } }
                        p { (reply) }
                    }
                }
            }
        }
    }
}

impl Frame {
    fn new((index, Step { observation, decision, .. }): (usize, &Step)) -> Self {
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
            number: Some(index + 1),
            screenshot: screenshot.map(|it| BASE64_STANDARD.encode(it.to_png())),
            reply: shortened(&reply.join("\n")),
            touch_box,
        }
    }
}
