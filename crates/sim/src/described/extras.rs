//! Pages that most apps have and no spec describes. Only varied tasks ask for them.

use tapwright_agent::Language;

/// Its texts are in English and in Chinese, with `|` between alternatives.
pub struct Extra {
    pub icon: &'static str,
    title: [&'static str; 2],
    /// Its titles in a varied app, and after `||` what else people call it.
    words: [&'static str; 2],
}

const fn extra(icon: &'static str, title: [&'static str; 2], english: &'static str, chinese: &'static str) -> Extra {
    Extra { icon, title, words: [english, chinese] }
}

/// An app that is not varied has only so many of them.
pub const ORDINARY_EXTRAS: usize = 8;

#[rustfmt::skip]
pub const EXTRAS: [Extra; 9] = [
    extra("help_outline", ["Help & feedback", "帮助与反馈"],
        "Help|Help|Help center|FAQ|Help & support|Common questions|User guide||help|help|the FAQs|how to use the app",
        "帮助|帮助中心|常见问题|使用指南||使用帮助|使用说明"),
    extra("info", ["About", "关于我们"],
        "About|About|About us|About the app|App info||about|the app's version|who made the app|the app's details",
        "关于|关于我们|关于本应用||版本信息|应用信息"),
    extra("star_rate", ["Rate us", "给我们评分"],
        "Rate us|Rate this app|Leave a review||the app rating|the store review", "给我们评分|去评分|给个好评||应用评分"),
    extra("person_add", ["Invite friends", "邀请好友"],
        "Invite friends|Tell a friend|Refer a friend||invitations|the referral offer", "邀请好友|推荐给朋友||好友邀请"),
    extra("description", ["Terms of service", "用户协议"],
        "Terms of service|Terms of use|Terms|Terms & conditions|User agreement||the terms|the T&Cs|the legal terms",
        "用户协议|服务条款|使用条款||协议|条款"),
    extra("new_releases", ["What's new", "版本介绍"],
        "What's new|Release notes|Changelog||the new features|the latest changes", "版本介绍|更新日志|新功能介绍||更新内容"),
    extra("code", ["Open-source licenses", "开源许可"],
        "Open-source licenses|Licenses|Third-party software|Acknowledgements||the licences", "开源许可|开源声明||许可证"),
    extra("support_agent", ["Contact support", "联系客服"],
        "Contact us|Send feedback|Feedback|Report a problem|Contact support||feedback|customer service|the contact form",
        "联系客服|意见反馈|联系我们|问题反馈||反馈|客服"),
    extra("shield", ["Privacy policy", "隐私政策"],
        "Privacy policy|Privacy notice|Privacy statement||the data policy|how my data is used", "隐私政策|隐私声明||隐私协议"),
];

impl Extra {
    pub fn title(&self, language: Language) -> &'static str {
        language.pick(self.title[0], self.title[1])
    }

    pub fn labels(&self, language: Language) -> impl Iterator<Item = &'static str> + use<> {
        language.pick(self.words[0], self.words[1]).split('|').take_while(|label| !label.is_empty())
    }

    /// The labels too.
    pub fn names(&self, language: Language) -> impl Iterator<Item = &'static str> + use<> {
        language.pick(self.words[0], self.words[1]).split('|').filter(|name| !name.is_empty())
    }
}
