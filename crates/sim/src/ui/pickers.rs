//! The date picker and the time picker. Each part's touch holds the state that it leads to.

use super::{Composer, Control, Key, Overlay, Touch};
use crate::kit::{Length, View};
use crate::os::dates::{self, Date, Time, time};

/// The sines of 0°, 30° and so on. A table is the same on every platform, which `sin` is not.
const SINES: [f32; 12] = [0.0, 0.5, 0.866, 1.0, 0.866, 0.5, 0.0, -0.5, -0.866, -1.0, -0.866, -0.5];

impl Composer<'_> {
    pub(super) fn calendar(&self, control: &Control, picked: Date, month: Date) -> View {
        let (theme, key) = (&self.theme, control.key);
        let show = |picked, month| Touch::Show(Overlay::Calendar { key, picked, month });
        let turn = |icon, description, id: &str, day: Date| {
            self.tappable(self.dialog_icon(icon, description).id(id), show(picked, day.first_of_month()))
        };
        let language = self.system.config.language;
        let month_name = month.strftime(language.pick("%B %Y", "%Y年%-m月")).to_string();
        let months = View::row([
            turn("chevron_left", self.say("Previous month", "上个月"), "android:id/prev", dates::after(month, -1)),
            theme.text(&month_name).wide().gravity(0.5, 0.5),
            turn(
                "chevron_right",
                self.say("Next month", "下个月"),
                "android:id/next",
                dates::after(month.last_of_month(), 1),
            ),
        ]);

        let day = |number: i8| {
            let date = dates::after(month, i32::from(number) - 1);
            let name = language.pick(format!("{number:02} {month_name}"), format!("{month_name}{number}日"));
            let mut cell = self.disc(&number.to_string(), date == picked).described(name);
            (cell.text, cell.flags.checked) = (number.to_string(), (date == picked).then_some(true));
            self.tappable(cell.class(View::PLAIN), show(date, month))
        };
        let weekdays = language.pick(["S", "M", "T", "W", "T", "F", "S"], ["日", "一", "二", "三", "四", "五", "六"]);
        let weekdays = weekdays.map(|day| theme.note(day).gravity(0.5, 0.5).silent());
        let blanks = (0..month.weekday().to_sunday_zero_offset()).map(|_| View::shape(Length::Fill, Length::Wrap));
        let cells = weekdays.into_iter().chain(blanks).chain((1..=month.days_in_month()).map(day));
        let days =
            View::column(self.grid(7, cells)).class(View::PLAIN).id("android:id/month_view").wide().height(262.0);

        let mut year = picked.year().to_string();
        if control.shows_today {
            let today = dates::local_day_label(self.system.config.today, language);
            year += &language.pick(format!(" · Today is {today}"), format!(" · 今天是{today}"));
        }
        let header = View::column([
            theme.note(&year).id("android:id/date_picker_header_year"),
            View::label(&dates::local_day_label(picked, language), 28.0, theme.ink)
                .id("android:id/date_picker_header_date"),
        ]);
        let parts = [header.id("android:id/date_picker_header").padding(12.0, 4.0), months.wide(), days];
        let picker = View::column(parts).class("android.widget.DatePicker").id("android:id/datePicker");
        self.dialog(
            "",
            picker.wide().padding(12.0, 0.0),
            self.cancel(),
            Some((self.ok(), Touch::Set(key, picked.into()))),
        )
    }

    pub(super) fn dial(&self, key: Key, picked: Time, shows_minutes: bool) -> View {
        let theme = &self.theme;
        let (hour, minute) = (picked.hour(), picked.minute());
        let show = |hour, minute, shows_minutes| {
            Touch::Show(Overlay::Dial { key, picked: time(hour, minute, 0, 0), shows_minutes })
        };
        let on_face = |hour: i8| (hour + 11) % 12 + 1;
        let part = |digits: String, id: &str, is_minutes: bool| {
            let is_open = is_minutes == shows_minutes;
            let label = View::label(&digits, 48.0, if is_open { theme.accent } else { theme.faint_ink });
            self.tappable(label.id(id).selected(is_open), show(hour, minute, is_minutes))
        };
        let half = |label: &str, id: &str, first_hour: i8| {
            let is_chosen = hour / 12 * 12 == first_hour;
            let mut button = View::label(label, 17.0, if is_chosen { theme.accent } else { theme.faint_ink }).bold();
            button.flags.checked = Some(is_chosen);
            let button = button.class("android.widget.RadioButton").id(id).padding(12.0, 6.0);
            self.tappable(button, show(hour % 12 + first_hour, minute, shows_minutes))
        };
        let halves = View::column([
            half(self.say("AM", "上午"), "android:id/am_label", 0),
            half(self.say("PM", "下午"), "android:id/pm_label", 12),
        ]);
        let header = View::row([
            part(on_face(hour).to_string(), "android:id/hours", false),
            View::label(":", 48.0, theme.faint_ink).id("android:id/separator"),
            part(format!("{minute:02}"), "android:id/minutes", true),
            halves.class("android.widget.RadioGroup").id("android:id/ampm_layout"),
        ]);

        let mark = |at: usize| {
            let step = at as i8;
            // As on Android, picking the hour turns the dial to the minutes.
            let (number, is_picked, touch) = match shows_minutes {
                true => (step * 5, minute == step * 5, show(hour, step * 5, true)),
                false => (on_face(step), hour % 12 == step, show(hour / 12 * 12 + step, minute, true)),
            };
            let digits = if shows_minutes { format!("{number:02}") } else { number.to_string() };
            let mark = self.disc(&digits, is_picked).described(number.to_string()).selected(is_picked);
            let mark = mark.class("android.widget.RadialTimePickerView$RadialPickerTouchHelper");
            self.tappable(mark.anchor(0.5 + SINES[at] * 0.48, 0.5 - SINES[(at + 3) % 12] * 0.48), touch)
        };
        let face = View::stack((0..12).map(mark)).class(View::PLAIN).id("android:id/radial_picker");
        let parts = [header.id("android:id/time_header"), face.square(250.0).fill(theme.background).round()];
        let picker = View::column(parts).class("android.widget.TimePicker").id("android:id/timePicker");
        let picker = picker.wide().gravity(0.5, 0.0).gap(12.0);
        self.dialog("", picker, self.cancel(), Some((self.ok(), Touch::Set(key, picked.into()))))
    }

    /// A number, on a disc if it is picked.
    fn disc(&self, number: &str, is_picked: bool) -> View {
        let label = View::label(number, 15.0, if is_picked { self.theme.accent.ink() } else { self.theme.ink });
        let mut disc = View::stack([label]).square(38.0).round().silent();
        disc.fill = is_picked.then_some(self.theme.accent);
        View::stack([disc]).square(40.0)
    }
}
