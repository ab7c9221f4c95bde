use std::fmt;

use serde::Serialize;

/// Why an item is in a list. It displays as English.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The kind of reason.
    pub code: ReasonCode,
    /// The words, title, category or source that it speaks of, if any.
    pub subjects: Vec<String>,
}

/// The kinds of [`Reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReasonCode {
    /// It shares these words with one of the reader's interests.
    Interest,
    /// It shares words with this article.
    Similar,
    /// It is about this topic, which the reader has been reading.
    Topic,
    /// Readers with a like topic mix read it.
    Neighbours,
    /// It is often read after this article.
    ReadNext,
    /// It is often read with this article.
    ReadTogether,
    /// It is being read now.
    Trending,
    /// It was read in the past days.
    Popular,
    /// It is often chosen when it is shown.
    OftenChosen,
    /// The reader reads this category.
    Category,
    /// The reader reads this source.
    Source,
    /// It was published lately.
    New,
    /// It is new and few have seen it, so it was given a place.
    Explore,
    /// An editor pinned or boosted it.
    Editors,
    /// Nothing speaks for it but that it is there.
    More,
    /// It is unknown or cannot be shown.
    Unavailable,
}

impl Reason {
    pub(crate) fn about(code: ReasonCode, subjects: Vec<String>) -> Self {
        Self { code, subjects }
    }

    /// The reason in Chinese.
    pub fn in_chinese(&self) -> String {
        self.code.wordings()[1].replace("{}", &self.subjects.join("、"))
    }
}

impl ReasonCode {
    /// In English and in Chinese, with `{}` for the subjects.
    fn wordings(self) -> [&'static str; 2] {
        match self {
            Self::Interest => ["follows your interest in {}", "与你关注的{}有关"],
            Self::Similar => ["similar to “{}”", "与《{}》相似"],
            Self::Topic => ["on a topic you have been reading: {}", "你最近在读的主题：{}"],
            Self::Neighbours => ["read by people with interests like yours", "兴趣相近的读者读过"],
            Self::ReadNext => ["often read after “{}”", "读完《{}》的人常接着读"],
            Self::ReadTogether => ["often read with “{}”", "常与《{}》一起阅读"],
            Self::Trending => ["trending now", "正在热读"],
            Self::Popular => ["popular lately", "近期热门"],
            Self::OftenChosen => ["often chosen by those who see it", "看到的人常会点开"],
            Self::Category => ["more from {}, a section you read", "来自你常读的栏目：{}"],
            Self::Source => ["more from {}, a source you read", "来自你常读的来源：{}"],
            Self::New => ["newly published", "最新发布"],
            Self::Explore => ["new, and few have seen it yet", "新文章，看过的人还不多"],
            Self::Editors => ["chosen by the editors", "编辑推荐"],
            Self::More => ["more news", "更多新闻"],
            Self::Unavailable => ["not available", "无法显示"],
        }
    }
}

impl From<ReasonCode> for Reason {
    fn from(code: ReasonCode) -> Self {
        Self::about(code, Vec::new())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wording = self.code.wordings()[0];
        match wording.split_once("{}") {
            Some((before, after)) => write!(f, "{before}{}{after}", self.subjects.join(", ")),
            None => f.write_str(wording),
        }
    }
}
