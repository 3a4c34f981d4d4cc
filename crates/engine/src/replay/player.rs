//! Carries a script out, step by step, and checks its outcome.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use regex::Regex;
use tapwright_agent::{Action, Episode, Fault, Phone};
use tapwright_screen::Flag;

use super::outcome::{Fact, Outcome, shows_text};
use super::report::{Failure, Note, Replay};
use super::screen::{Item, Screen, quoted};
use super::script::{Aim, Effect, Script, Step};
use super::session::{Session, Sweep, at};
use super::successor::{Proposal, Proposer, Vacancy};
use super::target::{Found, Renames, Target};
use super::{pixels, pop_ups};
use crate::drive::{difference, is_loading, observe_loaded};
use crate::episode::SAVED_IMAGE_SIDE;
use crate::hooks::CancelToken;

/// How long [`Action::Wait`] takes.
const WAIT: Duration = Duration::from_secs(3);
/// How often a touch is made that has no effect at all, where the recorded one had.
const TOUCHES: usize = 3;
/// A message names no more missing elements than this.
const MOST_NAMED: usize = 3;
const EVERYWHERE: Sweep = Sweep { first: None, sideways: true };

/// Repeats episodes on any [`Phone`]. Threads may share it.
pub struct Replayer {
    /// How long each step waits for its element and for its effect. It is rounded up to steps of three seconds.
    pub timeout: Duration,
    /// Text that differs from run to run. It is left out of every comparison.
    pub ignored: Vec<Regex>,
    /// Whether to repeat a step for which the model asked the user's consent, as before a payment.
    pub has_consent: bool,
    /// Ends a replay before its next action.
    pub cancel: CancelToken,
    proposer: Proposer,
}

impl Default for Replayer {
    fn default() -> Self {
        let (ignored, has_consent, cancel, proposer) = Default::default();
        Self { timeout: Self::TIMEOUT, ignored, has_consent, cancel, proposer }
    }
}

enum Stop {
    Fault(Fault),
    /// Why the episode cannot be repeated.
    Failed(String),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

fn fail<T>(reason: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Failed(reason.into()))
}

impl Replayer {
    /// The default of [`Replayer::timeout`].
    pub const TIMEOUT: Duration = Duration::from_secs(12);

    /// Repeats `episode` from whatever `phone` shows now, and judges it by the screens alone.
    pub async fn play(&self, episode: &Episode, phone: &mut impl Phone) -> Result<Replay, Fault> {
        let script = Script::new(episode, &self.ignored);
        let screen = Screen::new(observe_loaded(phone, None).await?.observation, &self.ignored).into();
        let (image_side, expected, renames, step, notes) = Default::default();
        let (ignored, cancel) = (&self.ignored[..], &self.cancel);
        let session =
            Session { phone, script: &script, ignored, cancel, screen, image_side, expected, renames, step, notes };
        let mut player =
            Player { session, settings: self, compared: Rc::clone(&script.screens[0]), touched_on: Vec::new() };
        let failure = match player.play().await {
            Ok(()) => None,
            Err(Stop::Fault(fault)) => return Err(fault),
            Err(Stop::Failed(reason)) => Some(player.failure(reason).await?),
        };
        let Session { phone, notes, .. } = player.session;
        // A task's check reads the answer, or that the agent gave up.
        if let Some(last) = episode.steps.last().filter(|last| !last.decision.action.reaches_the_phone()) {
            phone.act(&last.decision.action).await?;
        }
        Ok(Replay { notes, failure })
    }
}

struct Player<'a, P> {
    session: Session<'a, P>,
    settings: &'a Replayer,
    /// The recorded screen that the phone should show now.
    compared: Rc<Screen>,
    /// The phone's screen at each touch so far.
    touched_on: Vec<Rc<Screen>>,
}

impl<P: Phone> Player<'_, P> {
    fn waits(&self) -> usize {
        self.settings.timeout.div_duration_f32(WAIT).ceil() as usize
    }

    fn screen(&self) -> Rc<Screen> {
        Rc::clone(&self.session.screen)
    }

    async fn play(&mut self) -> Result<(), Stop> {
        let script = self.session.script;
        if let Some(step) = script.steps.iter().find(|step| step.question.is_some() && !self.settings.has_consent) {
            self.session.step = Some(step.number);
            return fail("the model asked for consent to this step, so nothing was done; add --yes to repeat it");
        }
        for (index, step) in script.steps.iter().enumerate() {
            (self.session.step, self.compared) = (Some(step.number), Rc::clone(&step.before));
            self.session.expected = vec![Rc::clone(&step.before), Rc::clone(&step.after)];
            if index == 0 {
                self.begin(step).await?;
            }
            self.take(step, index == 0).await?;
            self.confirm(step).await?;
        }
        (self.session.step, self.compared) = (None, Rc::clone(&script.outcome.screen));
        self.session.expected = vec![Rc::clone(&script.outcome.screen)];
        self.session.image_side = None;
        self.check(&script.outcome).await
    }

    /// Brings up the app that the recording began in.
    async fn begin(&mut self, step: &Step) -> Result<(), Stop> {
        self.session.look().await?;
        let recorded = &step.before;
        if self.screen().is_in_app_of(recorded) || matches!(step.action, Action::Launch { .. } | Action::Home) {
            return Ok(());
        }
        let package = recorded.package.clone().unwrap_or_default();
        let action = if recorded.is_launcher() { Action::Home } else { Action::Launch { app: package.clone() } };
        match self.session.act(&action).await? {
            Some(why) => fail(format!("the recording begins in another app than the one in front, and {why}")),
            None => {
                self.session.note(format!("opened {package}, in which the recording begins"));
                Ok(())
            }
        }
    }

    async fn take(&mut self, step: &Step, is_first: bool) -> Result<(), Stop> {
        self.session.image_side = None;
        if step.effect == Effect::Pixels || matches!(&step.aim, Aim::Spot(spot) if spot.has_colour()) {
            self.session.use_screenshots(pixels::SIDE).await?;
        }
        match &step.action {
            Action::Type { text } => self.enter(step, text).await,
            Action::Launch { .. } | Action::Home => {
                if !is_first {
                    self.reach_page(step).await?;
                }
                self.switch_app(step).await
            }
            action if action.touched().is_some() => self.touch(step).await,
            _ => {
                let action = self.aim(step).await?;
                self.session.act(&action).await?.map_or(Ok(()), fail)
            }
        }
    }

    async fn switch_app(&mut self, step: &Step) -> Result<(), Stop> {
        let Some(why) = self.session.act(&step.action).await? else { return Ok(()) };
        // adb knows an app by its package, and only guesses its name.
        let Some(app) = step.after.package.clone() else { return fail(why) };
        self.session.act(&Action::Launch { app }).await?.map_or(Ok(()), |_| fail(why))
    }

    async fn touch(&mut self, step: &Step) -> Result<(), Stop> {
        let touches = TOUCHES + step.repeats;
        for _ in 0..touches {
            let (action, before) = (self.aim(step).await?, self.screen());
            self.touched_on.push(Rc::clone(&before));
            self.session.act(&action).await?;
            if self.has_worked(step, &action, &before) {
                return Ok(());
            }
            // A slow app must not get the touch twice.
            self.session.wait().await?;
            if self.has_worked(step, &action, &before) {
                return Ok(());
            }
        }
        self.compared = Rc::clone(&step.after);
        fail(format!("it was touched {touches} times, and nothing happened"))
    }

    fn has_worked(&self, step: &Step, action: &Action, before: &Screen) -> bool {
        let now = &self.session.screen;
        let has_ticked = now.differs_in_digits(before) && !step.after.differs_in_digits(&step.before);
        let is_as_before = now.shows_the_same(before) && now.is_unmoved(before);
        let has_changed = !has_ticked && !is_as_before;
        let point = action.area().map_or_else(Default::default, |area| area.centre());
        match step.effect {
            Effect::Elements => has_changed,
            Effect::Pixels => has_changed || pixels::has_changed(before, now, point) != Some(false),
            Effect::Nowhere => true,
        }
    }

    async fn enter(&mut self, step: &Step, text: &str) -> Result<(), Stop> {
        if let Some(field) = step.aim.target() {
            for _ in 0..TOUCHES {
                let (found, screen) = (self.reach(step, field).await?, self.screen());
                if screen.focused_field() == Some(found) {
                    break;
                }
                self.session.act(&Action::Tap { element: at(self.session.touch_point(&screen.items[found])) }).await?;
            }
            if self.screen().focused_field().map(Found::One) != Some(field.find(&self.screen(), &self.session.renames))
            {
                return fail("the field does not take the focus");
            }
        } else {
            self.reach_page(step).await?;
        }
        if let Some(why) = self.session.act(&step.action).await? {
            return fail(why);
        }
        if step.presses_enter {
            return self.session.act(&Action::Enter).await?.map_or(Ok(()), fail);
        }
        let value = |screen: &Screen| screen.items[screen.focused_field()?].element.value.clone();
        self.compared = Rc::clone(&step.after);
        match (value(&step.after), value(&self.screen())) {
            (Some(recorded), Some(now)) if recorded == text && now != text => {
                fail(format!("the field holds {}, and should hold {}", quoted(&now), quoted(text)))
            }
            _ => Ok(()),
        }
    }

    /// The step's action for the screen as it is now, once that shows what the action is done to.
    async fn aim(&mut self, step: &Step) -> Result<Action, Stop> {
        let (from, to) = match &step.aim {
            Aim::Element(target) => {
                let (found, screen) = (self.reach(step, target).await?, self.screen());
                let point = self.session.touch_point(&screen.items[found]);
                return Ok(step.action.clone().map_areas(|_| at(point)));
            }
            Aim::Spot(spot) => {
                self.reach_page(step).await?;
                let mut found = None;
                let is_found = |screen: &Rc<Screen>, _: &_| {
                    found = spot.find(screen);
                    found.is_some()
                };
                self.session.sweep(Sweep { first: step.scrolled, sideways: false }, is_found).await?;
                let Some(point) = found else { return fail("nothing like it is drawn on this screen") };
                if !spot.has_colour() {
                    self.session.note("nothing marks what was touched, so it was found by its place".to_owned());
                }
                return Ok(step.action.clone().map_areas(|_| at(point)));
            }
            Aim::Within(target) => {
                let found = self.reach(step, target).await?;
                (target.item().bounds(), self.screen().items[found].bounds())
            }
            Aim::Screen => {
                self.reach_page(step).await?;
                (step.before.bounds(), self.screen().bounds())
            }
        };
        Ok(step.action.clone().map_areas(|area| at(pixels::moved(area.centre(), from, to))))
    }

    /// Until the phone shows the page that the step was taken on.
    async fn reach_page(&mut self, step: &Step) -> Result<(), Stop> {
        let recorded = &step.before;
        if is_blank(recorded) {
            return Ok(());
        }
        for _ in 0..self.waits() {
            if self.screen().resembles(recorded) {
                return Ok(());
            }
            self.session.wait().await?;
        }
        match self.session.sweep(EVERYWHERE, |screen, _| screen.resembles(recorded)).await? {
            true => Ok(()),
            false => fail(other_page(&self.screen(), recorded)),
        }
    }

    /// Waits and scrolls until the screen has `target` ready to be used, and gives its index there.
    async fn reach(&mut self, step: &Step, target: &Target) -> Result<usize, Stop> {
        let recorded = target.item();
        if !recorded.is_labelled() {
            self.reach_page(step).await?;
        }
        let (mut views, mut refused) = (Vec::new(), None);
        let mut found = self.wait_for(step, target, &mut views).await?;
        // Its row and its own label may both have changed.
        for missing in target.anchor().iter().chain([target]) {
            let is_there = views.iter().any(|view| missing.has_like_on(view, &self.session.renames));
            if found.is_none() && !is_there {
                refused = self.replace(missing, &views).await?.or(refused);
                found = self.search(step, target, &mut Vec::new()).await?;
            }
        }
        let Some(found) = found else {
            let reason = self.absence(target, &views, refused);
            self.show_likest(&views).await?;
            return fail(reason);
        };
        let screen = self.screen();
        match (target.screen.is_on(target.at), screen.is_on(found)) {
            _ if !is_usable(&screen.items[found], target) => fail("it is disabled"),
            (Some(was_on), Some(is_on)) if was_on != is_on && step.action.touched().is_some() => {
                let [now, then] = [is_on, was_on].map(|is_on| if is_on { "on" } else { "off" });
                fail(format!("it is {now} already, and was {then} in the recording; start from the same state"))
            }
            _ => Ok(found),
        }
    }

    /// A page that is about to be replaced is not scrolled, and no page more than once.
    async fn wait_for(
        &mut self,
        step: &Step,
        target: &Target,
        views: &mut Vec<Rc<Screen>>,
    ) -> Result<Option<usize>, Stop> {
        let (waits, mut searched) = (self.waits(), None::<Rc<Screen>>);
        for waited in 0..=waits {
            let (screen, is_last) = (self.screen(), waited == waits);
            let is_new = searched.as_ref().is_none_or(|searched| !searched.shows_the_same(&screen));
            let mut found = locate(target, &screen, &self.session.renames);
            if found.is_none() && is_new && (is_last || screen.resembles(&target.screen)) {
                views.clear();
                found = self.search(step, target, views).await?;
                searched = Some(self.screen());
            }
            if is_last || found.is_some_and(|at| is_usable(&self.session.screen.items[at], target)) {
                return Ok(found);
            }
            self.session.wait().await?;
        }
        Ok(None)
    }

    async fn search(
        &mut self,
        step: &Step,
        target: &Target,
        views: &mut Vec<Rc<Screen>>,
    ) -> Result<Option<usize>, Stop> {
        let sideways = 5 * target.item().bounds().width() < 4 * target.screen.bounds().width();
        let is_found = |screen: &Rc<Screen>, renames: &_| {
            views.push(Rc::clone(screen));
            locate(target, screen, renames).is_some()
        };
        self.session.sweep(Sweep { first: step.scrolled, sideways }, is_found).await?;
        Ok(locate(target, &self.session.screen, &self.session.renames))
    }

    /// Looks for what has become of `missing`, and notes it among the renames. Gives a proposal that was not taken.
    async fn replace(&mut self, missing: &Target, views: &[Rc<Screen>]) -> Result<Option<Proposal>, Stop> {
        let (old, recorded) = (missing.item(), &self.session.script.screens[..]);
        if !views.iter().any(|view| view.resembles(&missing.screen)) {
            return Ok(None);
        }
        let vacancy = Vacancy { target: missing, recorded, views };
        if let Some((new, remark)) = vacancy.same_element() {
            self.session.renames.add(old, new.item());
            self.session.note(remark);
            return Ok(None);
        }
        let (mut proposals, mut asked) = (Vec::new(), HashSet::new());
        for mut candidate in vacancy.newcomers().into_iter().filter(|it| asked.insert(it.item().label.clone())) {
            let (label, image_side) = (candidate.item().label.clone(), self.session.image_side);
            let place = |screen: &Screen| screen.items.iter().position(|item| item.label == label);
            self.session.sweep(EVERYWHERE, |screen, _| place(screen).is_some()).await?;
            self.session.use_screenshots(image_side.unwrap_or(Proposer::IMAGE_SIDE)).await?;
            let Some(at) = place(&self.screen()) else { continue };
            (candidate.screen, candidate.at) = (self.screen(), at);
            proposals.extend(self.settings.proposer.judge(old, candidate).await?);
        }
        proposals.sort_by(|a, b| a.probability.total_cmp(&b.probability));
        let Some(best) = proposals.pop() else { return Ok(None) };
        if !best.is_sure() || proposals.iter().any(Proposal::is_sure) {
            return Ok(Some(best));
        }
        let [then, now] = [old, best.successor.item()].map(|item| quoted(item.title()));
        self.session.renames.add(old, best.successor.item());
        let text = format!("{then} is gone, and {now} was taken for it (nano is {} sure)", percent(&best));
        self.session.notes.push(Note { step: self.session.step, text, probability: Some(best.probability) });
        Ok(None)
    }

    fn absence(&self, target: &Target, views: &[Rc<Screen>], refused: Option<Proposal>) -> String {
        let (renames, screen) = (&self.session.renames, self.screen());
        let several = views.iter().find_map(|view| match target.find(view, renames) {
            Found::Several(count) => Some(count),
            _ => None,
        });
        if let Some(count) = several {
            return format!("{count} elements look like it, and nothing tells which one is meant");
        }
        if !views.iter().any(|view| view.resembles(&target.screen)) {
            return format!("it is not there, since {}", other_page(&screen, &target.screen));
        }
        let scrolling = if screen.has_list() { " and scrolling from end to end" } else { "" };
        let seconds = self.waits() as u64 * WAIT.as_secs();
        let doubt = refused.map(|it| {
            format!(
                "; it may now be {}, but nano is not sure enough ({})",
                quoted(it.successor.item().title()),
                percent(&it)
            )
        });
        format!("it is not on the page, after waiting {seconds} s{scrolling}{}", doubt.unwrap_or_default())
    }

    /// Scrolls back to the view that is most like the recorded one, so that their difference is the one that matters.
    async fn show_likest(&mut self, views: &[Rc<Screen>]) -> Result<(), Fault> {
        let recorded = Rc::clone(&self.compared);
        let most = views.iter().map(|view| view.overlap(&recorded).0).max().unwrap_or(0);
        let sweep = Sweep { first: None, sideways: false };
        self.session.sweep(sweep, |screen, _| screen.overlap(&recorded).0 >= most).await.map(drop)
    }

    /// Checks that the step has changed what it changed in the recording. The last screen may not show that any more.
    async fn confirm(&mut self, step: &Step) -> Result<(), Stop> {
        self.compared = Rc::clone(&step.after);
        for waited in 0..=self.waits() {
            let (changes, screen) = (&step.changes, self.screen());
            let mut problem = changes
                .missed_on(&screen, &self.session.renames)
                .or_else(|| changes.unmoved_on(&screen, &self.touched_on));
            for text in &step.changes.saved {
                if problem.is_none() && !self.session.sweep(EVERYWHERE, |screen, _| shows_text(screen, text)).await? {
                    problem = Some(format!("the page does not show the typed {}", quoted(text)));
                }
            }
            match problem {
                None => break,
                Some(problem) if waited == self.waits() => return fail(format!("it was done, but {problem}")),
                Some(_) => self.session.wait().await?,
            }
        }
        Ok(())
    }

    async fn check(&mut self, outcome: &Outcome) -> Result<(), Stop> {
        if is_blank(&outcome.screen) {
            return fail("the recording ends before its last screen shows anything; record it again");
        }
        if self.session.script.steps.is_empty() {
            self.session.look().await?;
        }
        let (mut views, mut problem) = (Vec::new(), None);
        for waited in 0..=self.waits() {
            if views.last().is_none_or(|last: &Rc<Screen>| !last.shows_the_same(&self.session.screen)) {
                views.clear();
                problem = self.compare(outcome, &mut views).await?;
                views.push(self.screen());
            }
            if problem.is_none() || waited == self.waits() {
                break;
            }
            self.session.wait().await?;
        }
        let Some(problem) = problem else { return Ok(()) };
        self.show_likest(&views).await?;
        fail(problem)
    }

    /// What is wrong with the page, of which all that matters is scrolled into view.
    async fn compare(&mut self, outcome: &Outcome, views: &mut Vec<Rc<Screen>>) -> Result<Option<String>, Fault> {
        let recorded = &outcome.screen;
        if !self.screen().is_in_app_of(recorded) {
            return Ok(Some(other_page(&self.screen(), recorded)));
        }
        let (mut missing, mut unseen, mut left) = (Vec::from_iter(&outcome.facts), recorded.titles(), None);
        let is_page = |unseen: &HashSet<&str>| 2 * unseen.len() <= recorded.titles().len();
        let is_done = |screen: &Rc<Screen>, renames: &_| {
            views.push(Rc::clone(screen));
            missing.retain(|fact| !outcome.holds(fact, screen, renames));
            unseen.retain(|title| !screen.labelled().any(|item| renames.is_same_text(title, item.title())));
            left = left.take().or_else(|| outcome.changes.missed_on(screen, renames));
            left.is_some() || (missing.is_empty() && is_page(&unseen) && !outcome.needs_whole_list())
        };
        self.session.sweep(EVERYWHERE, is_done).await?;
        Ok(match left {
            Some(left) => Some(left),
            None if !is_page(&unseen) => Some(other_page(&self.screen(), recorded)),
            None => (!missing.is_empty()).then(|| self.shortfall(&missing, views)),
        })
    }

    fn shortfall(&self, missing: &[&Fact], views: &[Rc<Screen>]) -> String {
        let describe = |fact: &&Fact| {
            let (old, renames) = (fact.0.item(), &self.session.renames);
            let now =
                views.iter().find_map(|view| fact.counterpart(view, renames).or_else(|| view.titled(old.title())));
            match now {
                Some(now) if now.label != old.label => format!("{} reads {}", fact.0, quoted(&now.label)),
                Some(now) if now.state() != old.state() => {
                    let [now, old] = [now, old].map(|item| item.state().unwrap_or("not selected"));
                    format!("{} is {now}, and should be {old}", fact.0)
                }
                _ => format!("{fact} is missing"),
            }
        };
        let more =
            missing.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("and {more} more"));
        Vec::from_iter(missing.iter().take(MOST_NAMED).map(describe).chain(more)).join("; ")
    }

    async fn failure(&mut self, mut reason: String) -> Result<Failure, Fault> {
        let (script, step, recorded) = (self.session.script, self.session.step, &self.compared);
        let now = self.session.phone.observe(Some(SAVED_IMAGE_SIDE)).await?;
        let ends_on_pop_up = step.is_none() && pop_ups::refusal(recorded).is_some();
        if ends_on_pop_up {
            reason = "the recording ends on a pop-up, which hides its result; record it again".to_owned();
        }
        Ok(Failure {
            action: script.steps.iter().find(|it| Some(it.number) == step).map(Step::to_string),
            difference: difference(&recorded.observation.dump, &now.dump),
            screenshot: now.screenshot,
            recorded_screenshot: recorded.observation.screenshot.clone(),
            step,
            reason,
            is_result_hidden: ends_on_pop_up || (step.is_none() && is_blank(recorded)),
        })
    }
}

fn locate(target: &Target, screen: &Screen, renames: &Renames) -> Option<usize> {
    match target.find(screen, renames) {
        Found::One(at) if screen.is_in_app_of(&target.screen) => Some(at),
        _ => None,
    }
}

fn is_blank(screen: &Screen) -> bool {
    !screen.observation.has_dump() || is_loading(&screen.observation.dump)
}

fn is_usable(item: &Item, recorded: &Target) -> bool {
    !item.has(Flag::Disabled) || recorded.item().has(Flag::Disabled)
}

fn percent(proposal: &Proposal) -> String {
    format!("{:.0}%", (100.0 * proposal.probability).floor())
}

fn other_page(now: &Screen, recorded: &Screen) -> String {
    let name = |screen: &Screen| {
        let app = screen.observation.app.as_ref().or(screen.package.as_ref());
        let heading = screen.heading().map(Item::title).filter(|_| now.is_in_app_of(recorded));
        heading.or(app.map(String::as_str).filter(|_| !now.is_in_app_of(recorded))).map(quoted)
    };
    match (name(now), name(recorded)) {
        _ if is_loading(&now.observation.dump) => "the page is still loading".to_owned(),
        (Some(now), Some(then)) if now != then => format!("the phone shows {now}, where the recording had {then}"),
        _ => "the phone shows another page than the recording did".to_owned(),
    }
}
