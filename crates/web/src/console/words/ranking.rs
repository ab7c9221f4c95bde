//! The ranker, its signals and readers' lists.

use newsvane_engine::Signal;

use super::Words;
use crate::language::phrases;

impl Words {
    /// A signal's name, and what it measures.
    pub fn signal(&self, signal: &Signal) -> (&'static str, &'static str) {
        match signal {
            Signal::Trending => (self.trending(), self.trending_is()),
            Signal::ClickRate => (self.click_rate(), self.click_rate_is()),
            Signal::Audience => (self.audience(), self.audience_is()),
            Signal::Freshness => (self.freshness(), self.freshness_is()),
            Signal::CoRead => (self.co_read(), self.co_read_is()),
            Signal::Seen => (self.seen(), self.seen_is()),
            Signal::Words => (self.words(), self.words_is()),
            Signal::Meaning => (self.meaning(), self.meaning_is()),
            Signal::Interests => (self.interests(), self.interests_is()),
            Signal::Personal => (self.personal(), self.personal_is()),
            Signal::Topics => (self.topics(), self.topics_is()),
            Signal::Category => (self.category(), self.category_is()),
            Signal::Source => (self.source(), self.source_is()),
            Signal::Occasion => (self.occasion(), self.occasion_is()),
        }
    }
}

phrases! {
    for Words;
    trending: "Trending", "热度";
    trending_is: "How much the article is being read", "文章近期的阅读量";
    click_rate: "Click rate", "点击率";
    click_rate_is: "How often it is chosen when shown", "曝光后被点开的比例";
    audience: "Audience", "受众";
    audience_is: "Whether its readers are this reader’s sort", "它的读者与这位读者是否同属一类";
    freshness: "Freshness", "时效";
    freshness_is: "Its age, and whether it came since the last visit", "发布了多久，是否晚于读者上次访问";
    co_read: "Read together", "共同阅读";
    co_read_is: "Read by others with or after the reader’s last articles", "其他人读过相同的文章后是否也读它";
    seen: "Seen before", "是否见过";
    seen_is: "Whether the reader has been shown it", "是否已向这位读者展示过";
    words: "Words", "用词";
    words_is: "Closeness to what was read and passed over", "与读过和略过的文章在用词上的相似度";
    meaning: "Meaning", "语义";
    meaning_is: "The same in meaning, and how like articles have done", "语义上的相似度，以及语义相近的文章表现如何";
    interests: "Interests", "兴趣";
    interests_is: "Its match with a tracked interest", "与所追踪兴趣的匹配程度";
    personal: "Own word model", "个人模型";
    personal_is: "Its score by a model of this reader alone", "只用这位读者的数据训练的模型给出的分数";
    topics: "Topics", "话题";
    topics_is: "The reader’s topic mix, and like-minded readers", "读者的话题分布，以及兴趣相近的读者";
    category: "Category", "分类";
    category_is: "The reader’s taste for its category", "读者对该分类的偏好";
    source: "Source", "来源";
    source_is: "The reader’s taste for its source", "读者对该来源的偏好";
    occasion: "Occasion", "场景";
    occasion_is: "The visit and the site’s traffic", "本次访问的情况和全站流量";

    ranker_help:
        "The blend method weighs every signal with two rankers that train themselves. A refit is adopted only if it does better on examples held out from it.",
        "blend 方法用两个自动训练的排序模型综合各项信号。重新训练的模型只有在留出样本上表现更好时才会被采用。";
    reads_ranker: "What is read next", "下一篇读什么";
    lists_ranker: "What is chosen on screen", "列表中点开哪篇";
    trained: "Trained and in use", "已训练，正在使用";
    on_formula: "Not trained yet: the built-in formula scores", "尚未训练，暂用内置公式打分";
    awaiting_lists: "Not trained yet: it learns from shown events", "尚未训练，需要曝光事件";
    examples: "Examples learnt from", "已学习的样本";
    refits: "Refits", "训练次数";
    adopted: "Refits adopted", "采用次数";
    loss: "Held-out loss", "留出样本损失";
    strongest_signals: "Strongest signals", "最强的信号";
    signals_help(items, readers):
        "How far each moves a score, up or down, on average (in log-odds). Items sampled: {items}. Recent readers sampled: {readers}.",
        "各信号使得分上下变动的平均幅度（对数几率）。样本为 {readers} 位近期读者的 {items} 条推荐。";
    no_signals: "There is nothing to rank yet.", "还没有可排序的文章。";

    reader_id: "Reader’s id (empty for somebody new)", "读者 ID（留空表示新访客）";
    as_served: "As served", "实际使用的方法";
    show_list: "Show the list", "查看列表";
    recent_readers: "Recent readers:", "近期读者：";
    unknown_reader: "Nothing is known of this reader, so this is the list for somebody new.", "没有这位读者的记录，以下是新访客看到的列表。";
    private_reader:
        "This reader was invited or has feeds of their own, so their lists are private. This is the list for somebody new.",
        "这位读者是受邀加入的，或有自己的订阅源，其列表不公开。以下是新访客看到的列表。";
    articles_read(count): "Articles read: {count}", "已读文章：{count} 篇";
    strength(share): "Strength {share}", "强度 {share}";
    made_by(method): "Made by {method}. Looking at it records nothing.", "由 {method} 生成。在此查看不会留下记录。";
    in_arm(arm, experiment): "The reader is in arm {arm} of the test {experiment}.", "该读者属于测试 {experiment} 的 {arm} 组。";
    contributions_help:
        "The bars show what each signal added to an item’s lead over the average candidate, in log-odds. Pins and variety also affect the order.",
        "条形表示各信号让该文章比候选平均水平高出或低出多少（对数几率）。置顶和多样性规则也会影响顺序。";
    untitled: "(No title)", "（无标题）";
    score(score): "Score {score}", "得分 {score}";
    folded(count): "Copies folded: {count}", "已合并 {count} 篇重复报道";
    more_signals(count): "{count} more", "其余 {count} 项";
    empty_list: "There is nothing more to recommend.", "没有更多可推荐的文章。";
}
