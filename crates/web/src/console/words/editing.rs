//! Pins, hiding and feeds.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    curation_help:
        "These apply to every reader at once. A pin holds a place in recommended lists, a boost multiplies an article’s odds, and a hidden article shows nowhere.",
        "以下操作立即对所有读者生效。置顶让文章固定在推荐列表的某个位置，加权按倍数调整它的几率，隐藏则让它不再出现。";
    pick_from_list: "Pick from the newest articles", "从最新文章中挑选";
    article_id: "Article’s id", "文章 ID";
    position: "Place", "位置";
    factor: "Factor", "倍数";
    hours: "For hours", "持续小时数";
    pin: "Pin", "置顶";
    boost: "Boost", "加权";
    hide: "Hide", "隐藏";
    pin_for_a_day: "Pin for a day", "置顶一天";
    hide_from_all: "Hide from everyone", "对所有人隐藏";
    unpin: "Unpin", "取消置顶";
    unboost: "End the boost", "取消加权";
    unhide: "Show again", "取消隐藏";
    decide: "Pin, boost or hide an article", "置顶、加权或隐藏文章";
    no_curation: "Nothing is pinned, boosted or hidden.", "没有被置顶、加权或隐藏的文章。";
    not_stored: "No article has this id yet", "还没有这个 ID 的文章";
    pinned_at(position): "Pinned at place {position}", "置顶于第 {position} 位";
    boosted_by(factor): "Boosted ×{factor}", "加权 ×{factor}";
    hidden: "Hidden", "已隐藏";
    until(time): "until {time}", "至 {time}";
    lapsed(time): "lapsed at {time}", "已于 {time} 到期";

    no_feeds: "Nobody follows a feed yet. Add one on the Feeds page, or with newsvane feeds add.", "还没有任何订阅源。可在“订阅源”页面添加，或使用 newsvane feeds add。";
    others_feeds(count, failing):
        "Feeds that only other readers follow are private, and not listed. There are {count}, of which {failing} are failing.",
        "只有其他读者订阅的订阅源不公开，未在此列出。共 {count} 个，其中 {failing} 个出错。";
    feeds_followed: "Feeds followed", "订阅源";
    failing: "Failing", "出错";
    unpolled: "Not polled yet", "尚未抓取";
    feed: "Feed", "订阅源";
    state: "State", "状态";
    healthy: "Working", "正常";
    failures(count): "Failures in a row: {count}", "连续失败 {count} 次";
    subscribers: "Followers", "订阅数";
    entries: "Entries", "条目数";
    last_success: "Last success", "上次成功";
    next_poll: "Next poll", "下次抓取";
}
