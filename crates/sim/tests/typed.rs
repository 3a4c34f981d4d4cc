//! Requests of a described app, as people type them. They are model-written.

use pollster::block_on;
use tapwright_agent::{Language, RunSettings, Task, play};
use tapwright_sim::{DescribedApp, Expert, SimPhone, reading, recognise_among};

fn recognise(text: &str) -> Result<Task, String> {
    let app = DescribedApp::load("wagonly", include_str!("typed.toml")).unwrap();
    recognise_among(text, 1, Language::En, &[app]).map_err(|why| why.to_string())
}

/// Each line is a request, ` => `, and what must hold of it. A request that does not name the app is made to.
fn check_all(table: &str, fault: impl Fn(Result<Task, String>, &str) -> Option<String>) {
    let check = |line: &str| {
        let (text, expected) = line.trim().split_once(" => ").unwrap();
        let text = match text {
            _ if text.contains("Wagonly") || text.contains("车管家") => text.to_owned(),
            _ if text.contains(|it| ('一'..='龥').contains(&it)) => format!("在车管家里{text}"),
            _ => format!("In Wagonly, {text}"),
        };
        fault(recognise(&text), expected).map(|fault| format!("{text}: {fault}"))
    };
    let faults = Vec::from_iter(table.trim().lines().filter_map(check));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A `*` stands for what depends on the day. The expert must fulfil each.
fn check_readings(table: &str) {
    check_all(table, |task, expected| {
        let Ok(task) = task else { return task.err() };
        let read = reading(&task).unwrap().split_once(": ").unwrap().1.replace('"', "");
        let fits = |(start, end)| read.starts_with(start) && read.ends_with(end);
        let expert = Expert::new(&task).unwrap();
        let success = block_on(play(&mut SimPhone::new(0), &expert, &task, RunSettings::default())).unwrap().success;
        let is_right = expected.split_once('*').map_or(read == expected, fits) && success == Some(true);
        (!is_right).then(|| format!("{read}, success {success:?}"))
    });
}

fn check_refusals(table: &str) {
    check_all(table, |task, cause| match task {
        Ok(task) => Some(format!("read as {:?}", reading(&task))),
        Err(why) => (!why.contains(cause)).then_some(why),
    });
}

#[test]
fn everyday_english_is_read() {
    check_readings(
        r#"
        lock Van 1 => Lock on the vehicle Van 1
        lock van 12 => Lock on the vehicle Van 12
        unlock truck A => Unlock on the vehicle Truck A
        lock C++ => Lock on the vehicle C++
        lock C => Lock on the vehicle C
        pay invoice 1002 => Pay on the invoice 1002
        pay invoice #1002 => Pay on the invoice 1002
        pay invoice number 1001 => Pay on the invoice 1001
        mark invoice 1001 as paid => Pay on the invoice 1001
        cancel the Grooming invoice => Cancel invoice on the invoice Grooming
        add Blue Bus to the route => Add to route on the vehicle Blue Bus
        remove Blue Bus from my route => Remove from route on the vehicle Blue Bus
        retire Van 1 => delete the vehicle Van 1
        Can you lock Van 1 in Wagonly? => Lock on the vehicle Van 1
        Use Wagonly to pay invoice 1002 => Pay on the invoice 1002
        Open Wagonly, then unlock Van 1 => Unlock on the vehicle Van 1
        lock Van 1 and pay invoice 1002 => Lock on the vehicle Van 1, then Pay on the invoice 1002
        set crossfade to 5 seconds => set Crossfade to 5 s
        set crossfade to five secs => set Crossfade to 5 s
        set crossfade to 5 => set Crossfade to 5 s
        lower the opacity to 30 percent => set Opacity to 30%
        turn the opacity up to 80%! => set Opacity to 80%
        set my budget to 250 dollars => set Budget to $250
        set the budget at $40 => set Budget to $40
        set the tip to 5 dollars => set Tip to $5
        set the tip to $2 => set Tip to $2
        set the tip to none => set Tip to None
        set speed to 1.5x => set Speed to 1.5x
        set offset to -2 => set Offset to -2
        set offset to +2 => set Offset to +2
        set sync to 30 minutes => set Sync to 30 min
        change sync to one hour => set Sync to 1 h
        turn off sync => set Sync to Off
        set Quiet from to 9.30 p.m. => set Quiet from to 9:30 PM
        set Quiet from to 07:30 => set Quiet from to 7:30 AM
        set my nickname to "me" => set Nickname to me
        set my email to sam@example.org. => set Email to sam@example.org
        turn off Wi-Fi => set Wi-Fi to Off
        turn offline mode back on => set Offline mode to On
        Turn on Wagonly's offline mode => set Offline mode to On
        turn on offline mode and Wi-Fi => set Offline mode to On, then set Wi-Fi to On
        turn off both offline mode and Wi-Fi => set Offline mode to Off, then set Wi-Fi to Off
        hide prices => set Hide prices to On
        what is crossfade set to? => tell Crossfade
        what's Van 1's mileage? => tell Mileage of the vehicle Van 1
        who is the driver of Blue Bus? => tell Driver of the vehicle Blue Bus
        set Van 1's mileage to 12,500 km => give the vehicle Van 1 Mileage 12500 km
        change Van 1's driver to Ann Lee => give the vehicle Van 1 Driver Ann Lee
        set the next service of Van 1 to tomorrow => give the vehicle Van 1 Next service *
        make Blue Bus electric => give the vehicle Blue Bus Fuel Electric
        change Van 1's name to Rusty => give the vehicle Van 1 the name Rusty
        add an electric van called Sparky => add Sparky to Your vehicles with Fuel Electric
        search for "jazz" => search Your vehicles for jazz
        search for Grooming => search Invoices for Grooming
        search trucks for blue => search Your vehicles for blue
        show my vehicles => open Your vehicles
        show paid invoices => filter Invoices by Paid
        filter by diesel => filter Your vehicles by Diesel
        sort vehicles by name => sort Your vehicles by Name: A to Z
        sort invoices by amount from highest to lowest => sort Invoices by Amount: high to low
        "#,
    );
}

#[test]
fn everyday_chinese_is_read() {
    check_readings(
        "
        打开车管家的离线模式 => set 离线模式 to 开
        关闭车管家里的离线模式 => set 离线模式 to 关
        把车管家的淡入淡出设为五秒 => set 淡入淡出 to 5秒
        车管家的会员号是多少？ => tell 会员号
        打开车管家并锁定一号车 => 锁定 on the 车 一号车
        能帮我在车管家里解锁大货车吗？ => 解锁 on the 车 大货车
        锁定十二号车 => 锁定 on the 车 十二号车
        把蓝巴士加入路线 => 加入路线 on the 车 蓝巴士
        支付账单1002 => 支付 on the 账单 1002
        取消洗车账单 => 取消 on the 账单 洗车
        把过路费标记为已支付 => 支付 on the 账单 过路费
        报废大货车 => delete the 车 大货车
        把透明度调到百分之三十 => set 透明度 to 30%
        把预算改到200块 => set 预算 to 200元
        把载重设成5千克 => set 载重 to 5千克
        把载重设成五十公斤 => set 载重 to 50千克
        把小费改成五块钱 => set 小费 to 5元
        关闭同步 => set 同步 to 关闭
        把免打扰开始改到晚上十点半 => set 免打扰开始 to *10:30
        昵称改成小明 => set 昵称 to 小明
        关闭离线模式和显示地图 => set 离线模式 to 关, then set 显示地图 to 关
        隐藏价格 => set 隐藏价格 to 开
        把一号车的楼层改到2 => give the 车 一号车 楼层 2
        把一号车的保养日期改到后天 => give the 车 一号车 保养日期 *
        把蓝巴士设为纯电 => give the 车 蓝巴士 燃料 纯电
        一号车的司机是谁？ => tell 司机 of the 车 一号车
        添加一辆叫小白的车 => add 小白 to 我的车队
        搜索“过路” => search 账单 for 过路
        只看已支付的账单 => filter 账单 by 已支付
        把账单按名称排序 => sort 账单 by 名称升序
        ",
    );
}

#[test]
fn no_sign_symbol_or_unit_is_passed_over() {
    check_refusals(
        r#"
        set the tip to 5% => "5%" is not one of the options of "Tip": None, $2, $5
        set the tip to €5 => not one of the options
        set the tip to -$5 => not one of the options
        set speed to .5x => not one of the options
        set speed to 1.05x => not one of the options
        set speed to 1/5x => not one of the options
        set offset to 4 => not one of the options
        set offset to 2 => not one of the options
        set the floor of Van 1 to -1 => "-1" is out of range: "Floor" goes from 1 to 30
        把一号车的楼层改成-2 => out of range
        把一号车的楼层改成负2 => whole numbers
        把淡入淡出改成.5 => whole numbers
        set opacity to -30% => out of range
        set crossfade to .5 => whole numbers from 0 s to 12 s
        set crossfade to 5% => whole numbers
        set crossfade to <5 => whole numbers
        set crossfade to 5+ => whole numbers
        crossfade +2 => whole numbers
        set crossfade to 2 minutes => whole numbers
        set budget to £40 => whole numbers
        set Van 1's mileage to 12.500 => whole numbers
        set Van 1's mileage to 12,5 => whole numbers
        set Van 1's mileage to 10 miles => whole numbers
        lock C+ => name of no vehicle
        delete C++ and Van 1 => Wagonly
        "#,
    );
}

#[test]
fn what_may_be_meant_otherwise_is_not_scored() {
    check_refusals(
        r#"
        set the driver of Van 1 to me => put the text in quotes
        set the driver of Van 1 to nobody => put the text in quotes
        set the driver of Van 1 to no one => put the text in quotes
        set my nickname to blank => put the text in quotes
        把昵称改成空 => put the text in quotes
        把昵称改成无 => put the text in quotes
        把一号车的司机改成我 => put the text in quotes
        offline mode on? => may be a question
        Offline mode on in Wagonly? => may be a question
        clear cache? => may be a question
        lock Van 1? => may be a question
        打开离线模式？ => may be a question
        set Quiet from to 7:30 => before or after noon
        set Quiet from to 10:30 => before or after noon
        把免打扰开始改成11点半 => before or after noon
        turn off offline mode and show maps => Wagonly
        don't lock Van 1 => Wagonly
        不要锁定一号车 => Wagonly
        车管家的离线模式开了吗 => Wagonly
        lock the truck => name of no vehicle
        lock Van 1 tomorrow => name of no vehicle
        search for "bus" => may mean to search "Your vehicles"
        search for unpaid invoices => put the text in quotes
        sort invoices by amount => Wagonly
        add Bus tolls to my vehicles => Wagonly
        "#,
    );
}

#[test]
fn a_refusal_says_what_is_wrong_with_the_value() {
    check_refusals(
        r#"
        set crossfade to 20 seconds => "20 seconds" is out of range: "Crossfade" goes from 0 s to 12 s
        pay invoice 7 => "invoice 7" is the name of no invoice
        open Van 9 => "Van 9" is the name of no vehicle or invoice
        set the floor of Van 9 to 3 => "Van 9" is the name of no vehicle
        set the fuel of Van 1 to petrol => "petrol" is not one of the options of "Fuel": Diesel, Electric
        set my member number to 1234 => "member number" cannot be changed
        set my email to work => "work" is no email address
        set Quiet from to 7:32 pm => steps of five minutes
        set the next service of Van 1 to 4 May 1990 => no date within the next 180 days
        turn off crossfade => "crossfade" is no switch
        make tea => matches no task of Wagonly
        "#,
    );
}

#[test]
fn words_that_name_no_app_must_fit_only_one() {
    let template = |text| recognise(text).map(|task| task.template);
    let both = "it may be wagonly.setting_switch or settings.switch; name the app";
    assert_eq!(template("Turn off Wi-Fi"), Err(both.to_owned()));
    assert_eq!(template("Turn off Bluetooth").unwrap(), "settings.switch");
    assert_eq!(template("Turn off offline mode").unwrap(), "wagonly.setting_switch");
    assert!(template("Set crossfade to 20").unwrap_err().contains("out of range"));
}
