//! Lists, stories and articles.

use super::Words;
use crate::language::phrases;

phrases! {
    for Words;
    more_like_this: "More like this", "多推荐这类";
    less_like_this: "Less like this", "少推荐这类";
    save: "Save", "收藏";
    dismiss: "Dismiss", "忽略";
    undo: "Undo", "撤销";
    now_liked: "You will see more like this.", "将多推荐这类文章。";
    now_disliked: "You will see less like this.", "将少推荐这类文章。";
    now_dismissed: "Dismissed.", "已忽略。";
    update_page: "Update the page", "更新页面";
    not_recorded: "That was not recorded. Reload the page and try again.", "未能记录，请刷新页面后重试。";
    also_in: "Also in", "相同报道：";
    next_page: "Next page", "下一页";
    more_for_you: "More for you", "更多推荐";
    caught_up: "There is nothing unread here for now.", "这里暂时没有未读的文章。";
    degraded: "The database is not answering, so this list may be stale or impersonal.", "数据库暂无响应，此列表可能不是最新的，或未经个性化。";
    newcomer: "This page learns from what you read. To give it a head start:", "本页会从你的阅读中学习。想更快看到合适的内容：";
    about_trending: "What is being read now, of what you have not read.", "大家正在读、而你还没读过的文章。";
    about_latest: "The newest of what you have not read.", "你还没读过的最新文章。";
    mute_source: "Mute this source", "屏蔽此来源";

    about_saved: "Articles that you have kept for later.", "你留待以后阅读的文章。";
    nothing_saved: "Nothing yet. Press the bookmark under any story.", "还没有收藏。点击文章下方的书签即可收藏。";
    about_history: "What you take back here no longer shapes your lists.", "在这里撤销的记录将不再影响推荐。";
    nothing_yet: "Nothing yet.", "暂无记录。";
    were_read: "Read", "已读";
    were_dismissed: "Dismissed", "已忽略";
    take_back: "Take back", "撤销此记录";

    about_search: "Finds the articles that have all of your words, in the title or the text. Put a phrase in quotes.",
        "查找标题或正文中包含全部关键词的文章。短语请加引号。";
    nothing_found: "No article has all of those words.", "没有文章包含全部关键词。";
    search_not_ready: "The articles are still being indexed. Try again in a moment.", "正在为文章建立索引，请稍后再试。";

    no_text: "The text of this article is not stored here.", "这里没有保存这篇文章的正文。";
    read_original: "Read it at the source", "阅读原文";
    mark_read: "Mark as read", "标为已读";
    related: "Related stories", "相关报道";
}
